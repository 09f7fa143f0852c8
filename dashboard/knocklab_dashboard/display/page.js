// execCommand, because the newer clipboard API is missing on a team's plain http address.
window.knocklabCopies ??= document.addEventListener("click", event => {
  const button = event.target.closest(".copy"), label = button?.dataset.label;
  if (!button) return;
  document.addEventListener("copy", copy => {
    copy.clipboardData.setData("text/plain", button.dataset.text);
    copy.preventDefault();
  }, {once: true, capture: true});
  if (document.execCommand("copy")) button.textContent = "Copied";
  else prompt(label, button.dataset.text);
  setTimeout(() => button.textContent = label, 1500);
}) ?? true;
// For the moment of a copy, a cell that a spreadsheet would run as a formula has an apostrophe.
window.knocklabDisarms ??= document.addEventListener("copy", () => {
  for (const cell of document.querySelectorAll(".numbers :is(th, td)")) {
    const text = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode();
    const isNumber = /^[+-][\d,.]+%?$/.test(cell.textContent);
    if (!/^\s*[=+@-]/.test(text?.data ?? "") || isNumber) continue;
    text.insertData(0, "'");
    setTimeout(() => text.deleteData(0, 1));
  }
}) ?? true;
// One note for all terms, outside the page's boxes, which would clip it.
window.knocklabTerms ??= (() => {
  const tip = Object.assign(document.createElement("div"), {className: "term-tip", role: "tooltip", hidden: true});
  const [means, exact] = ["span", "code"].map(tag => tip.appendChild(document.createElement(tag)));
  let leaving;
  const show = term => {
    means.textContent = term.getAttribute("aria-description");
    exact.textContent = term.dataset.exact ?? "";
    tip.hidden = false;
    tip.style.left = 0;
    const {left, top, bottom} = term.getBoundingClientRect(), {offsetWidth, offsetHeight} = tip;
    tip.style.left = `${Math.max(8, Math.min(left, innerWidth - offsetWidth - 8))}px`;
    tip.style.top = `${bottom + offsetHeight + 8 > innerHeight ? top - offsetHeight - 4 : bottom + 4}px`;
  };
  const follow = ({target, type}) => {
    clearTimeout(leaving);
    const term = target.closest?.(".term");
    if (term) show(term);
    else if (!tip.contains(target)) leaving = setTimeout(() => tip.hidden = true, type == "pointerover" ? 200 : 0);
  };
  for (const type of ["pointerover", "focusin", "click", "wheel"]) document.addEventListener(type, follow, {passive: true});
  document.addEventListener("keydown", ({key}) => tip.hidden ||= key == "Escape");
  return document.body.appendChild(tip);
})();
