// The table in the browser. Python draws and judges; this takes the clicks and keys, shows their
// effect at once, and sends whole values, so that it is harmless if quick ones overtake each other.

const GLIDE = { duration: 220, easing: "ease-out" };
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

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
      const fold = event.target.closest("summary")?.parentElement;
      if (fold) return void (this.unfolded = !fold.open);
      this.byKeys = event.detail === 0;
      this.mode?.click?.(event.target.closest("[data-spot]"), event.detail === 2);
    });
    parent.append(this.root);
    this.sent = 0;
  }

  update(data, setTriggerValue) {
    this.data = data;
    this.send = value => setTriggerValue("sent", { serial: this.sent, value });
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
    this.sent = Math.max(Date.now(), this.sent + 1);
    this.send(value);
    this.root.ariaBusy = true;
  }

  // Pieces that were on the board before glide from where they lay. One new piece comes from the
  // `source` element, if there is one, and others fade in.
  draw(html, says = "", source = null) {
    this.says.textContent = says;
    if (html === this.html) return;
    const pieces = () => [...this.board.querySelectorAll("[data-piece]")];
    const name = piece => `${piece.closest("[data-seating]")?.dataset.seating}${piece.dataset.piece}`;
    const before = new Map(pieces().map(piece => [name(piece), piece.getBoundingClientRect()]));
    const origin = source?.getBoundingClientRect();
    this.board.innerHTML = this.html = html;
    for (const fold of this.board.querySelectorAll("details")) fold.open = this.unfolded;
    if (CALM.matches) return;
    const added = pieces().filter(piece => !before.has(name(piece)));
    if (added.length === 1) before.set(name(added[0]), origin);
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
