// The table in the browser. Python draws and judges; this takes the clicks and keys, shows their
// effect at once, and sends whole values, so that it is harmless if quick ones overtake each other.

const GLIDE = { duration: 220, easing: "ease-out" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function spotButton(spot, label) {
  const button = element("button", { className: "table-button" }, label);
  button.dataset.spot = spot;
  return button;
}

class Table {
  constructor(parent) {
    this.style = element("style");
    this.above = element("div", { className: "table-row" });
    this.board = element("div", { className: "table-board" });
    this.prompt = element("p", { className: "table-prompt" });
    this.buttons = element("div", { className: "table-row" });
    this.says = element("p", { className: "table-says", ariaLive: "polite" });
    const below = element("div", { className: "table-row" }, this.prompt, this.buttons);
    this.root = element("div", { className: "game-table" });
    this.root.append(this.style, this.above, this.board, below, this.says);
    this.root.addEventListener("click", event => {
      this.byKeys = event.detail === 0;
      this.mode?.click?.(event.target.closest("[data-spot]"), event.detail === 2);
    });
    parent.append(this.root);
    this.sent = 0;
  }

  update(data, setTriggerValue) {
    this.data = data;
    this.send = value => setTriggerValue("sent", { serial: (this.sent = Date.now()), value });
    if (this.style.textContent !== data.style) this.style.textContent = data.style;
    const Mode = { play: Playing, steps: Stepping, build: Building, still: Still }[data.mode];
    if (!(this.mode instanceof Mode)) this.mode = new Mode(this);
    this.root.ariaBusy = this.behind;
    this.mode.update(data);
  }

  // Whether Python has yet to hear the last click.
  get behind() {
    return this.data.heard < this.sent;
  }

  tell(value) {
    this.send(value);
    this.root.ariaBusy = true;
  }

  // Pieces that were on the board before glide from where they lay, and new ones come in turn.
  draw(html, says = "") {
    this.says.textContent = says;
    if (html === this.html) return;
    const pieces = () => [...this.board.querySelectorAll("[data-piece]")];
    const name = piece => `${piece.closest("[data-seating]")?.dataset.seating}${piece.dataset.piece}`;
    const before = new Map(pieces().map(piece => [name(piece), piece.getBoundingClientRect()]));
    this.board.innerHTML = this.html = html;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const [piece, to] of pieces().map(piece => [piece, piece.getBoundingClientRect()])) {
      const from = before.get(name(piece));
      if (from && Math.hypot(from.x - to.x, from.y - to.y) > 8) {
        piece.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, GLIDE);
      } else if (!from && before.size) piece.animate({ opacity: [0, 1] }, GLIDE);
    }
  }

  spots() {
    return [...this.root.querySelectorAll("[data-spot]")];
  }

  enable(isLive) {
    for (const spot of this.spots()) {
      const live = isLive(spot.dataset.spot);
      spot.ariaDisabled = !live;
      spot.tabIndex = live ? 0 : -1;
    }
  }
}

class Still {
  constructor(table) {
    this.table = table;
  }

  update({ html, says }) {
    this.table.draw(html, says);
    this.table.enable(() => false);
  }
}

// A person's turn: first any pauses, then the clicks that make up an action.
class Playing extends Still {
  update(data) {
    if (this.table.behind) return;
    if (data.at !== this.at) Object.assign(this, { at: data.at, seen: 0, clicked: [] });
    if (this.done) this.table.html = null;
    if (this.done) Object.assign(this, { done: false, clicked: [] });
    this.show();
  }

  get pause() {
    return this.table.data.pauses[this.seen];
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
    table.draw(html, says);
    const buttons = pause ? [["go-on", pause.button]] : table.data.buttons;
    if (this.buttons !== (this.buttons = JSON.stringify(buttons))) {
      table.buttons.replaceChildren(...buttons.map(each => spotButton(...each)));
    }
    table.prompt.textContent = pause ? "" : (table.data.prompts[clicked.length] ?? "");
    const next = this.following(clicked);
    table.enable(spot => (pause ? spot === "go-on" : next.has(spot) || this.restarts(spot)));
    table.root.dataset.clicks = clicked.length;
    for (const spot of table.spots()) {
      spot.classList.toggle("next", !pause && next.has(spot.dataset.spot));
      spot.classList.toggle("picked", clicked.includes(spot.dataset.spot));
    }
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
    const spot = target?.dataset.spot;
    if (this.done || isDouble) return;
    if (this.pause) this.seen += 1;
    else if (!target) return;
    else if (this.following(this.clicked).has(spot)) this.clicked.push(spot);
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
    if (!landing || !piece.dataset.piece) return;
    const [from, to] = [piece, landing].map(each => each.getBoundingClientRect());
    const translate = `${to.x - from.x}px ${to.y - from.y}px`;
    piece.animate({ translate }, { ...GLIDE, duration: 150, fill: "forwards" });
  }

  key(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return false;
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
    if (!table.behind) this.words = structuredClone(data.words);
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
    const had = words[field.key];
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
    if (word !== "field") table.tell(words);
  }
}

// Arrow keys belong to a field that is being typed in, and to any control that Tab has reached.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);
addEventListener(
  "keydown",
  event => {
    tabbed ||= event.key === "Tab";
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isShortcut || event.defaultPrevented) return;
    const { target } = event;
    const isTyping = target.matches("input:not([type=radio], [type=checkbox]), textarea, [role=slider]");
    const isChoosing = tabbed && target.closest("[role=radiogroup], [role=tablist], [role=toolbar]");
    if ((isTyping && !target.closest(".game-table")) || isChoosing) return;
    for (const root of document.querySelectorAll(".game-table")) {
      if (root.table.mode.key?.(event)) {
        event.preventDefault();
        event.stopPropagation();
      }
    }
  },
  true,
);

export default function ({ parentElement, data, setTriggerValue }) {
  const table = parentElement.querySelector(".game-table")?.table ?? new Table(parentElement);
  table.root.table = table;
  table.update(data, setTriggerValue);
}
