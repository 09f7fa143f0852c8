// The numbers in a heatmap's cells. Plotly takes as long over them as over the rest of the chart.

// `trace`: Plotly's own form of them, which a saved picture still uses.
function showNumbers(plot, trace) {
  plot.querySelector(".cell-numbers")?.remove();
  if (!trace) return;
  const {z} = plot.data[0], area = plot.querySelector(".nsewdrag");
  const [x, y, width, height] = ["x", "y", "width", "height"].map(name => +area.getAttribute(name));
  const texts = trace.text.flatMap((text, at) => text.split("<br>").map((line, row, lines) => made("text", {
    x: x + width * (trace.x[at] + 0.5) / z[0].length,
    y: y + height * (1 - (trace.y[at] + 0.5) / z.length) + trace.textfont.size * (0.35 + 1.3 * (row - (lines.length - 1) / 2)),
  }, line)));
  area.ownerSVGElement.append(made("g", {class: "cell-numbers", "font-size": trace.textfont.size}, ...texts));
}
