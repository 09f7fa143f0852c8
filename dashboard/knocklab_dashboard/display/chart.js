// Draws a chart, on a page and in a report. markup.py adds the scripts that this one calls.
// Streamlit calls `showChart` at each redraw, with the same element.

const FULL_SCREEN = {
  name: "Full screen",
  icon: {width: 24, height: 24, path: "M2 2h8v3H5v5H2zM14 2h8v8h-3V5h-5zM2 14h3v5h5v3H2zM19 14h3v8h-8v-3h5z"},
  click: plot => document.fullscreenElement ? document.exitFullscreen() : plot.parentNode.requestFullscreen(),
};

const saving = format => ({
  name: `Save as ${format.toUpperCase()}`,
  icon: {svg: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><text x="12" y="17" font-size="12" font-weight="700" text-anchor="middle" textLength="24" fill="#888">${format.toUpperCase()}</text></svg>`},
  click: plot => {
    const {figure, heading, name} = plot.parentNode.shown, {data, layout} = JSON.parse(figure);
    const whole = {data, layout: {...layout, ...heading, template: plot.layout.template}};
    const {width, height} = heading;
    window.Plotly.downloadImage(whole, {format, filename: name, width, height, scale: format == "png" ? 2 : 1});
  },
});
const BUTTONS = [saving("png"), saving("svg"), FULL_SCREEN];

function template(style) {
  const [color, paper, family] = ["text-color", "background-color", "font"].map(
    name => style.getPropertyValue(`--st-${name}`));
  const line = "rgba(128,128,128,0.22)", clear = "rgba(0,0,0,0)";
  // Checking whether a label overflows makes the browser lay the page out anew for each.
  const axis = {gridcolor: line, zerolinecolor: line, automargin: true, ticklabeloverflow: "allow",
    title: {standoff: 12, font: {size: 13}}};
  return {
    layout: {
      font: {color, family, size: 12},
      paper_bgcolor: paper,
      plot_bgcolor: clear,
      xaxis: {...axis, showgrid: false, zeroline: false},
      yaxis: {...axis, ticklabelstandoff: 4},
      shapedefaults: {line: {color}},
      hoverlabel: {bgcolor: paper, bordercolor: line, font: {color, family}},
      modebar: {bgcolor: paper, color: "rgba(128,128,128,0.6)", activecolor: color},
    },
    data: {bar: [{marker: {line: {width: 0}}}], heatmap: [{colorbar: {outlinewidth: 0}}]},
  };
}

// Tables, and lists of tables, are merged. Anything else is replaced.
function patched(whole, patch) {
  for (const [key, value] of Object.entries(patch)) {
    const merges = [value].flat().every(each => typeof each == "object");
    whole[key] = merges && whole[key] ? patched(whole[key], value) : value;
  }
  return whole;
}

async function draw(frame, data, look) {
  const Plotly = await loaded(data.library), plot = frame.firstElementChild;
  if (frame.shown.figure !== data.figure || !frame.isConnected) return;
  const whole = JSON.parse(data.figure), meta = whole.layout.meta ?? {};
  frame.slice = cell => showSlices(frame.lastElementChild, whole.data[0], meta.slices, cell);
  frame.slice();
  const isNarrow = () => plot.clientWidth < meta.least_width, wasNarrow = isNarrow();
  const {data: traces, layout} = wasNarrow ? patched(whole, meta.narrow) : whole;
  frame.resize = () => isNarrow() == wasNarrow ? Plotly.Plots.resize(plot) : inTurn(frame, async () => {
    await draw(frame, frame.shown, look);
    await Plotly.Plots.resize(plot);
  });
  frame.numbers = traces.find(each => each.meta == "cell numbers");
  await Plotly.react(plot, traces.filter(each => each != frame.numbers), {...layout, height: undefined, template: look},
    {...data.config, modeBarButtonsToAdd: BUTTONS,
      modeBarButtonsToRemove: [...data.config.modeBarButtonsToRemove, "toImage"]});
  showNumbers(plot, frame.numbers);
  if (frame.resizing) return;
  plot.on("plotly_relayout", () => showNumbers(plot, frame.numbers));
  let size = `${plot.clientWidth} ${plot.clientHeight}`;
  frame.resizing = new ResizeObserver(() => {
    if (size !== (size = `${plot.clientWidth} ${plot.clientHeight}`) && plot.clientWidth)
      frame.resize();
  });
  frame.resizing.observe(plot);
  plot.on("plotly_hover", ({points: [{x, y}]}) => frame.slice([x, y]));
  takeClicks(frame, plot);
}

// Plotly draws in several steps, and breaks if it is given more work between them.
const inTurn = (frame, work) => frame.busy = Promise.allSettled([frame.busy]).then(work);

async function showChart({data, parentElement, setTriggerValue}) {
  const frame = parentElement.querySelector(".chart");
  const look = template(getComputedStyle(frame)), wanted = data.figure + JSON.stringify(look);
  frame.shown = data;
  frame.choose = data.clickable && setTriggerValue;
  frame.style.setProperty("--height", `${data.height}px`);
  frame.classList.toggle("sliced", data.sliced);
  if (frame.wanted !== (frame.wanted = wanted)) await inTurn(frame, () => draw(frame, data, look));
  // Streamlit also cleans up after a call that a later one overtook, while the chart stays.
  return () => frame.isConnected || inTurn(frame, () => {
    frame.resizing?.disconnect();
    window.Plotly?.purge(frame.firstElementChild);
  });
}
