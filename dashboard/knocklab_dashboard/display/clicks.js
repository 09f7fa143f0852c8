// Clicks and taps on a chart. `frame.choose` tells the page which point was chosen.

const SLIP = 8; // pixels that a pointer may move during a click

// The column and the row under the pointer.
function cellAt(area, {z}, {x, y}) {
  const box = area.getBoundingClientRect();
  const place = (share, count) => Math.max(0, Math.min(Math.floor(share * count), count - 1));
  return [place((x - box.left) / box.width, z[0].length), place((box.bottom - y) / box.height, z.length)];
}

// A heatmap finds its own cell: Plotly loses a click to a redraw, and reports a tap twice.
function takeClicks(frame, plot) {
  const isHeatmap = () => plot.data[0]?.type == "heatmap";
  let tapped;
  plot.on("plotly_click", ({points}) => {
    const point = points.find(each => each.customdata);
    if (point && frame.choose && !isHeatmap()) frame.choose("clicked", point.customdata[0]);
  });
  plot.addEventListener("pointerdown", down => {
    const isSliced = frame.matches(".sliced");
    if (down.button || !isHeatmap() || !(frame.choose || isSliced) || !down.target.matches(".nsewdrag")) return;
    const [cells] = plot.data, [column, row] = cellAt(down.target, cells, down);
    const chosen = cells.customdata[row][column][0], ended = new AbortController();
    if (chosen == null || cells.z[row][column] == null) return;
    const end = up => {
      ended.abort();
      if (up.type == "pointercancel" || Math.hypot(up.x - down.x, up.y - down.y) > SLIP) return;
      // A finger cannot hover, so its first tap on a cell shows the curves, and its second chooses.
      const looks = down.pointerType == "touch" && isSliced && chosen !== tapped;
      tapped = chosen;
      if (looks) frame.slice([column, row]);
      else if (frame.choose) frame.choose("clicked", chosen);
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, {capture: true, signal: ended.signal});
  }, true);
}
