// What clicks and keys mean at a table: in a picture, a game, a replay and the Advisor.
// It is one module with table.js.

const BEAT = 450; // milliseconds for which a move shows before the next
const LONGEST_WAIT = 2400; // for all the moves of a crowded table

class Still {
  constructor(table) {
    this.table = table;
  }

  update({ html, says }) {
    this.table.draw(html, says);
    this.table.enable(() => false);
  }
}

// A person's turn: first the moves that led to it, then the clicks that make up an action.
class Playing extends Still {
  update(data) {
    if (this.table.behind) return;
    if (this.done) this.table.html = null;
    if (this.done) Object.assign(this, { done: false, clicked: [] });
    if (data.at === this.at) return this.show();
    const isWatched = this.at !== undefined && !CALM.matches;
    Object.assign(this, { at: data.at, clicked: [] });
    this.pass(isWatched ? data.pauses : []);
  }

  // Shows these moments one at a time, and then the turn.
  pass(pauses) {
    const { root, data } = this.table;
    clearTimeout(this.timer);
    [this.pause] = pauses;
    this.show();
    if (!this.pause) return;
    // A redraw between a press and its release would swallow the click.
    const nextMove = () => this.pass(root.matches(":active") ? pauses : pauses.slice(1));
    this.timer = setTimeout(nextMove, Math.min(BEAT, LONGEST_WAIT / data.pauses.length));
  }

  // Gives the clicked spot as it is in the turn, unless a skipped move has changed it.
  skip(clicked) {
    this.pass([]);
    const isSame = spot =>
      spot.dataset.spot === clicked?.dataset.spot && spot.ariaLabel === clicked.ariaLabel;
    return this.table.spots().find(spot => isSame(spot) && spot.matches(".next"));
  }

  following(clicked) {
    const fitting = Object.values(this.table.data.clicks).filter(path =>
      clicked.every((spot, index) => path[index] === spot),
    );
    return new Set(fitting.map(path => path[clicked.length]));
  }

  show() {
    const { table, pause, clicked } = this;
    const { html, says } = pause ?? table.data;
    const source = table.board.querySelector(".played") ?? table.board.querySelector(".acting");
    table.draw(html, says, source);
    table.root.ariaBusy = table.behind || Boolean(pause);
    const buttons = pause ? [] : table.data.buttons;
    if (this.buttons !== (this.buttons = JSON.stringify(buttons))) {
      table.buttons.replaceChildren(...buttons.map(each => spotButton(...each)));
    }
    table.prompt.textContent = pause ? "Click to skip." : (table.data.prompts[clicked.length] ?? "");
    table.prompt.classList.toggle("aside", Boolean(pause));
    const next = this.following(clicked);
    table.enable(spot => next.has(spot) || this.restarts(spot));
    table.root.dataset.clicks = clicked.length;
    for (const spot of table.spots()) {
      spot.classList.toggle("next", !pause && next.has(spot.dataset.spot));
      spot.classList.toggle("picked", clicked.includes(spot.dataset.spot));
    }
    if (pause) return;
    if (table.byKeys && !table.root.querySelector("[aria-disabled=false]:focus")) {
      table.root.querySelector("[aria-disabled=false]")?.focus({ preventScroll: true });
    }
    table.byKeys = false;
  }

  // A spot that was clicked takes the clicks back, and so does another first one.
  restarts(spot) {
    const { clicked } = this;
    const isFirst = path => path.length > 1 && path[0] === spot;
    return (
      clicked.includes(spot) ||
      (clicked.length === 1 && Object.values(this.table.data.clicks).some(isFirst))
    );
  }

  // The second half of a double click would hit whatever the first half has put in that place.
  click(target, isDouble) {
    const { table } = this;
    if (this.done || isDouble) return;
    if (this.pause) target = this.skip(target);
    else target = table.buttons.querySelector("[data-spot=go-on]") ?? target;
    if (!target) return;
    const { spot } = target.dataset;
    if (this.following(this.clicked).has(spot)) this.clicked.push(spot);
    else if (this.restarts(spot)) this.clicked = this.clicked.includes(spot) ? [] : [spot];
    else return void table.prompt.animate({ background: ["#ffd966", "transparent"] }, 900);
    const { byKeys } = table;
    const actions = Object.entries(table.data.clicks);
    const [action] = actions.find(([, path]) => `${path}` === `${this.clicked}`) ?? [];
    this.show();
    if (action === undefined) return;
    Object.assign(table, { byKeys });
    this.done = true;
    this.land(target);
    table.tell({ at: this.at, action });
  }

  // The piece goes where the drawing says that it will lie.
  land(piece) {
    piece.classList.add("played");
    const landing = this.table.board.querySelector("[data-landing]");
    if (!landing || !piece.dataset.piece || CALM.matches) return;
    const [from, to] = [piece, landing].map(each => each.getBoundingClientRect());
    const translate = `${to.x - from.x}px ${to.y - from.y}px`;
    piece.animate({ translate }, { ...GLIDE, duration: 150, fill: "forwards" });
  }

  key(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return false;
    if (this.pause) this.pass([]);
    const live = this.table.spots().filter(spot => spot.tabIndex === 0);
    const index = live.indexOf(document.activeElement);
    live.at(index < 0 ? Math.min(by, 0) : (index + by) % live.length)?.focus();
    return true;
  }
}

// A replay: buttons, a slider and the arrow keys.
class Stepping extends Still {
  constructor(table) {
    super(table);
    this.slider = element("input", { type: "range", min: 0, ariaLabel: "Step" });
    this.slider.onchange = () => this.go(this.slider.valueAsNumber);
    this.slider.oninput = () => (this.count.textContent = this.counted(this.slider.value));
    this.count = element("output");
    const signs = { Start: "«", Back: "‹ Back", Next: "Next ›", End: "»" };
    const buttons = Object.entries(signs).map(([name, sign]) =>
      Object.assign(spotButton(name, sign), { ariaLabel: name, title: name }),
    );
    this.jumps = element("span", { className: "table-row" });
    table.above.replaceChildren(...buttons, this.slider, this.count, this.jumps);
  }

  counted(step) {
    return `${step} / ${this.table.data.last}`;
  }

  get targets() {
    const { last, jumps } = this.table.data;
    const next = steps => steps.find(step => step > this.step) ?? steps[0];
    const named = jumps.map(([label, steps]) => [label, next(steps)]);
    const [Back, Next] = [Math.max(this.step - 1, 0), Math.min(this.step + 1, last)];
    return { Start: 0, Back, Next, End: last, ...Object.fromEntries(named) };
  }

  update(data) {
    if (!this.table.behind) this.step = data.step;
    this.table.draw(data.html, data.says);
    const labels = data.jumps.map(([label]) => label);
    if (this.labels !== (this.labels = `${labels}`)) {
      this.jumps.replaceChildren(...labels.map(label => spotButton(label, label)));
    }
    this.show();
  }

  show() {
    Object.assign(this.slider, { max: this.table.data.last, value: this.step });
    this.count.textContent = this.counted(this.step);
    this.table.enable(spot => (this.targets[spot] ?? this.step) !== this.step);
  }

  go(step) {
    if (step === undefined || step === this.step) return;
    this.table.tell((this.step = step));
    this.show();
  }

  click(target) {
    this.go(this.targets[target?.dataset.spot]);
  }

  key(event) {
    const name = { ArrowLeft: "Back", ArrowRight: "Next", Home: "Start", End: "End" }[event.key];
    this.go(this.targets[name]);
    return Boolean(name);
  }
}

// The Advisor: choose a field, and click its cards or points.
class Building extends Still {
  update(data) {
    const { table } = this;
    if (!table.behind) Object.assign(this, { words: structuredClone(data.words), changed: {} });
    if (data.html !== table.html) {
      this.field = data.fields[0];
      const brushes = data.fields.map(({ key, label }) => spotButton(`field:${key}`, label));
      table.above.replaceChildren(...brushes);
      this.choose(this.field);
    }
    table.draw(data.html, data.says);
    this.show();
  }

  choose(field) {
    this.field = field;
    const buttons = [...field.buttons, ["undo:", "Undo"], ["clear:", "Clear"]];
    this.table.buttons.replaceChildren(...buttons.map(each => spotButton(...each)));
  }

  show() {
    const { table, field, words } = this;
    const drawn = table.data.fields.filter(each => each.drawn);
    for (const spot of table.board.querySelectorAll("[data-spot]")) {
      const index = drawn.findIndex(({ key }) => words[key].includes(spot.dataset.spot));
      spot.dataset.field = index < 0 ? "" : index;
      spot.title = drawn[index]?.label ?? "";
      spot.ariaPressed = index >= 0;
      spot.ariaDisabled = !field.drawn;
    }
    [...table.above.children].forEach((brush, index) => {
      const own = table.data.fields[index];
      brush.ariaPressed = own.key === field.key;
      brush.dataset.field = own.drawn ? drawn.indexOf(own) : "";
    });
  }

  click(target) {
    if (!target || target.ariaDisabled === "true") return;
    const { table, field, words } = this;
    const [word, key] = target.dataset.spot.split(":");
    const [before, had] = [structuredClone(words), words[field.key]];
    if (word === "field") this.choose(table.data.fields.find(each => each.key === key));
    else if (word === "clear") words[field.key] = [];
    else if (word === "undo") had.pop();
    else {
      const removes = field.drawn && had.includes(word);
      for (const { key } of table.data.fields.filter(each => each.drawn)) {
        words[key] = words[key].filter(each => each !== word);
      }
      if (!removes) words[field.key] = field.single ? [word] : [...words[field.key], word];
    }
    this.show();
    if (word === "field") return;
    // Only the fields that were clicked, since the others may have been typed in meanwhile.
    for (const key in words) if (`${words[key]}` !== `${before[key]}`) this.changed[key] = words[key];
    table.tell(structuredClone(this.changed));
  }
}
