// For what a chart draws without Plotly.

function made(tag, attributes, ...children) {
  const isHtml = ["figure", "b", "small"].includes(tag);
  const element = isHtml ? document.createElement(tag) : document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
