// Holds up the page's messages for at most `longest` ms each, so that a test loses its races.
longest => {
  const line = () => {
    let last = Promise.resolve();
    return (held, pass) => {
      const wait = longest * (1 + Math.random()) / 2;
      last = last.then(() => held && new Promise(done => setTimeout(done, wait))).then(pass);
    };
  };
  const ADDRESS = /push\(\["write"/;
  const END = /\x30\0$/; // of a whole redraw: field 6 of Streamlit's message

  window.WebSocket = class extends WebSocket {
    #up = line();
    #down = line();
    #addresses = []; // they come last, since the browser may write one after it draws the answer
    send(message) {
      const copy = message.slice(); // the sender reuses its buffer
      this.#up(true, () => super.send(copy));
    }
    addEventListener(name, listener) {
      super.addEventListener(name, event => {
        const text = new TextDecoder().decode(event.data), ends = END.test(text);
        if (ADDRESS.test(text)) return this.#addresses.push(event);
        const events = [...(ends ? this.#addresses.splice(0) : []), event];
        const held = ends || Math.random() < 0.01;
        this.#down(held, () => events.forEach(listener));
      });
    }
  };
}
