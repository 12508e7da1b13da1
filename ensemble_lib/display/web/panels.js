// Laying out a scene: its readout, its panels with their tables, and its legend.
import { html, renew, setText, svg } from "./dom.js";
import { faded, marker, stroke } from "./marks.js";
import { drawPlot } from "./plots.js";

function drawTable(panel) {
  const row = (cells, i) => html("tr", { class: panel.highlight.includes(i) && "ef-stressed" },
    cells.map((cell, j) => html("td", { class: panel.stressed?.includes(`${i},${j}`) && "ef-stressed" }, cell)));
  const head = html("tr", {}, panel.header.map((name) => html("th", { scope: "col" }, name)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, panel.rows.map(row)));
}

// The labelled marks of these panels, unless all of them have been `explained` already.
export function drawLegend(legend, panels, explained) {
  const marks = panels.flatMap((panel) => panel.marks).filter((mark) => mark.label);
  const labelled = new Map(marks.some((mark) => !explained.has(mark.label)) ? marks.map((mark) => [mark.label, mark]) : []);
  for (const label of labelled.keys()) explained.add(label);
  const key = (mark) => {
    if (mark.shape === "ring") return [marker(mark, 11, 7, 7), marker({ shape: "circle", color: "grey" }, 11, 7, 3.5)];
    if (mark.kind === "points") return marker(mark, 11, 7, 4.8, mark.hollow.every(Boolean));
    if (mark.kind === "line") return svg("path", { d: "M0 7h22", ...stroke(mark, 14), opacity: Math.max(mark.opacity, 0.5) });
    return svg("path", { d: "M3 1h16v12H3z", fill: mark.color, style: faded(mark.opacity) });
  };
  renew(legend, [...labelled].map(([label, mark]) =>
    html("span", {}, svg("svg", { viewBox: "0 0 22 14", "aria-hidden": "true" }, key(mark)), label)));
}

export function drawReadout(holder, { readout, labels }) {
  while (holder.children.length > readout.length) holder.lastChild.remove();
  readout.forEach(([name, value], i) => {
    const item = holder.children[i] ?? holder.appendChild(html("div", { "aria-atomic": "true" }, html("span"), " ", html("b")));
    item.dataset.readout = name;
    setText(item.firstChild, labels[name] ?? name);
    setText(item.lastChild, value);
  });
}

// For a figure that must fit a `room`: the columns that give its panels the largest plots.
function bestGrid(scene, total, room, em) {
  const count = scene.panels.length;
  const grids = [1, 2, 3, 4].filter((n) => n <= count).flatMap((columns) => [true, false].map((spans) => {
    const narrow = scene.panels.filter((panel) => !(spans && panel.wide)).length;
    const rows = Math.ceil(narrow / columns) + 0.62 * (count - narrow); // a wide panel is less tall
    const size = Math.min(total / columns - 4 * em, (room / rows - 5 * em) / 0.8);
    return { columns, rows, spans, size: narrow % columns ? size - 2 * em : size }; // a gap counts against it
  }));
  return grids.reduce((best, grid) => (grid.size > best.size + em ? grid : best));
}

// The holder's element for a panel, with its title and its table or an <svg> to draw in. It is kept
// from one scene to the next, so that a drag in it survives the redraw.
export function cellFor(holder, panel, i) {
  const parts = () => ["ef-title", "ef-table", "ef-legend"].map((name) => html("div", { class: name }));
  const cell = holder.children[i] ?? holder.appendChild(html("div", {}, parts()));
  const [title, body] = cell.children;
  setText(title, panel.title);
  if (panel.rows) body.replaceWith(html("div", { class: "ef-table", tabindex: 0 }, drawTable(panel)));
  else if (body.tagName !== "svg") body.replaceWith(svg("svg", { role: "img" }));
  return cell;
}

// `room` is the height to fit into when the figure is lifted from the page.
export function drawPanels(holder, legend, scene, room) {
  const { fontSize, fontFamily } = getComputedStyle(holder);
  const [em, total, count] = [parseFloat(fontSize), holder.clientWidth, scene.panels.length];
  if (!total) return;
  const fits = (n) => n % 1 === 0 && total >= n * (scene.columns > 3 ? 11.5 : 14.5) * em;
  const usual = [scene.columns, scene.columns / 2].find(fits) ?? 1;
  const { columns, rows, spans } = room ? bestGrid(scene, total, room, em) : { columns: usual, spans: true };
  const wide = (panel) => panel.wide && spans;
  holder.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
  holder.style.setProperty("--ef-columns", Math.max(scene.columns, 2)); // on paper
  while (holder.children.length > count) holder.lastChild.remove();

  // Stacked panels are too far from a common legend, so each gets its own.
  const explained = new Set();
  drawLegend(legend, columns > 1 || room ? scene.panels : [], explained);

  scene.panels.forEach((panel, i) => {
    const cell = cellFor(holder, panel, i);
    const [title, canvas, ownLegend] = cell.children;
    cell.className = wide(panel) ? "ef-panel ef-wide" : "ef-panel";
    drawLegend(ownLegend, [panel], explained);
    if (panel.rows) return;
    const width = wide(panel) ? total : (total - (columns - 1) * em) / columns;
    const tallest = room ? (room / rows) * (wide(panel) ? 0.62 : 1) - title.offsetHeight - 0.5 * em : 27 * em;
    const height = Math.min(Math.max(width * (room && panel.axes ? 1.05 : panel.aspect), 12.5 * em), Math.max(tallest, 6.5 * em));
    drawPlot(canvas, panel, width, height, em, fontFamily);
  });
}
