// Brings the HTML of sections.py to life, in a file and on the Reports page. It follows chart.js.

function drawAll(root, library) {
  for (const plot of root.querySelectorAll(".plot")) {
    const data = JSON.parse(plot.querySelector("script").textContent);
    showChart({data: {...data, library}, parentElement: plot});
  }
  root.querySelectorAll("iframe").forEach(fit);
}

// No script runs inside a picture, so it gets its size and its colours from outside.
function fit(picture) {
  const adopt = () => {
    const {body, documentElement} = picture.contentDocument, {color, fontFamily, colorScheme} = getComputedStyle(picture);
    Object.assign(documentElement.style, {color, fontFamily, colorScheme});
    if (body) picture.style.height = `${body.offsetHeight}px`;
  };
  picture.onload = adopt;
  picture.fitting ??= new ResizeObserver(() => picture.isConnected && requestAnimationFrame(adopt));
  picture.fitting.observe(picture);
  adopt();
}

// The charts stay, so that Plotly changes only what differs.
function slide(slider, library) {
  const block = slider.closest(".block"), view = block.querySelector(".view");
  const held = block.querySelectorAll(":scope > template")[slider.value], next = held.content.cloneNode(true);
  const drawn = view.querySelectorAll(".chart");
  next.querySelectorAll(".chart").forEach((chart, at) => drawn[at] && chart.replaceWith(drawn[at]));
  view.replaceChildren(next);
  slider.previousElementSibling.textContent = held.dataset.label;
  slider.setAttribute("aria-valuetext", held.dataset.label);
  drawAll(view, library);
}

function showReport(root, library) {
  root.oninput = ({target}) => target.matches(".vary input") && slide(target, library);
  drawAll(root, library);
}

// Paper has another width, and Plotly gets no time to redraw. With a viewBox its picture scales.
window.knocklabPrinting ??= addEventListener("beforeprint", () => {
  for (const svg of document.querySelectorAll(".report .main-svg"))
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
}) ?? addEventListener("afterprint", () => {
  for (const svg of document.querySelectorAll(".report .main-svg")) svg.removeAttribute("viewBox");
}) ?? true;
