// The row and the column of a heatmap's cell, as two curves with their intervals.
// They are plain SVG: Plotly would take too long to follow the pointer.

// A few round numbers between the two.
function roundNumbers(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * [1, 2, 5, 10].find(each => (high - low) / (each * power) <= 4.5), found = [];
  for (let count = Math.ceil(low / step); count * step <= high; count++)
    found.push(+(count * step).toPrecision(6));
  return found;
}

// `cells`: a mean, a low and a high for each label. `at`: the place to mark.
function curve(cells, labels, at, {heading, title, unit, even}) {
  const known = cells.flat().filter(each => each != null);
  const low = Math.min(even, ...known), high = Math.max(even, ...known, low + 1e-3);
  const x = place => 100 * place / (cells.length - 1), y = value => 100 * (high - value) / (high - low);
  const points = end => cells.flatMap((cell, place) => cell[end] == null ? [] : `${x(place)},${y(cell[end])}`);
  const level = (value, kind) =>
    made("line", {x2: "100%", y1: `${y(value)}%`, y2: `${y(value)}%`, class: kind});
  // The marked place has its label, and so has each end that leaves room for it.
  const named = [at, ...[0, cells.length - 1].filter(end => Math.abs(x(end) - x(at)) > 8 * labels[at].length)];
  const anchor = place => labels[place].length < 4 ? "middle" : x(place) < 25 ? "start" : x(place) > 75 ? "end" : "middle";
  return made("figure", {}, made("b", {}, heading), made("small", {}, unit),
    made("svg", {},
      ...roundNumbers(low, high).flatMap(value => [level(value, ""),
        made("text", {x: -5, y: `${y(value)}%`, dy: 4, "text-anchor": "end"}, value)]),
      level(even, "even"),
      made("line", {x1: `${x(at)}%`, x2: `${x(at)}%`, y2: "100%"}),
      made("svg", {viewBox: "0 0 100 100", preserveAspectRatio: "none", overflow: "visible"},
        made("polygon", {points: [...points(1), ...points(2).reverse()].join(" ")}),
        made("polyline", {points: points(0).join(" ")})),
      ...cells[at][0] == null ? [] : [made("circle", {cx: `${x(at)}%`, cy: `${y(cells[at][0])}%`, r: 3.5})],
      ...named.map(place =>
        made("text", {x: `${x(place)}%`, y: "100%", dy: 15, "text-anchor": anchor(place)}, labels[place]))),
    made("small", {}, title));
}

// Without a cell, it keeps the one last pointed at, so that its curves can be watched under a slider.
function showSlices(box, {z, customdata}, slices, cell) {
  if (!slices) return box.replaceChildren();
  const {labels, held, titles, start, unit, even} = slices;
  if (cell) box.pointedAt = cell.map((place, axis) => held[axis][place]);
  const kept = box.pointedAt?.map((name, axis) => held[axis].indexOf(name));
  const [x, y] = kept && !kept.includes(-1) ? kept : start;
  const figures = (column, row) => [z[row][column], ...customdata[row][column].slice(1)];
  box.replaceChildren(
    curve(labels[0].map((_, column) => figures(column, y)), labels[0], x,
      {heading: held[1][y], title: titles[0], unit: `This row, in ${unit}`, even}),
    curve(labels[1].map((_, row) => figures(x, row)), labels[1], y,
      {heading: held[0][x], title: titles[1], unit: `This column, in ${unit}`, even}));
}
