// Laying out a scene: its readout, its panels with their tables, and its legend.
import { clamp, html, renew, setText, svg } from "./dom.js";
import { GAP } from "./grids.js";
import { faded, marker, stroke } from "./marks.js";
import { drawPlot } from "./plots.js";

const sameAxis = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function drawTable(panel) {
  const row = (cells, i) => html("tr", { class: panel.highlight.includes(i) && "ef-stressed" },
    cells.map((cell, j) => html("td", { class: panel.stressed?.includes(`${i},${j}`) && "ef-stressed" }, cell)));
  const head = html("tr", {}, panel.header.map((name, j) => html("th", { scope: "col", width: panel.widths?.[j] }, name)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, panel.rows.map(row)));
}

// The labelled marks of these panels.
export function drawLegend(legend, panels) {
  const marks = panels.flatMap((panel) => panel.marks).filter((mark) => mark.label);
  const labelled = new Map(marks.map((mark) => [mark.label, mark]));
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

// The holder's element for a panel, with its title and its table or an <svg> to draw in. It is kept
// from one scene to the next, so that a drag in it survives the redraw.
export function cellFor(holder, panel, i) {
  const parts = () => ["ef-title", "ef-table"].map((name) => html("div", { class: name }));
  const cell = holder.children[i] ?? holder.appendChild(html("div", {}, parts()));
  const [title, body] = cell.children;
  setText(title, panel.title);
  if (panel.rows) body.replaceWith(html("div", { class: "ef-table", tabindex: 0 }, drawTable(panel)));
  else if (body.tagName !== "svg") body.replaceWith(svg("svg", { role: "img" }));
  return cell;
}

// The columns that a scene asks for, or fewer if this many ems cannot hold them.
export function usualColumns(scene, total) {
  const fits = (n) => n % 1 === 0 && total >= n * (scene.columns > 3 ? 11.5 : 14.5);
  return [scene.columns, scene.columns / 2].find(fits) ?? 1;
}

// On paper and in a saved picture, each panel takes the height that it likes. Lengths are in ems.
function freeGrid(scene, total) {
  const columns = usualColumns(scene, total);
  return scene.panels.map(({ wide, aspect }) => {
    const width = wide ? total : (total - (columns - 1) * GAP.across) / columns;
    return { width, height: clamp(width * aspect, 12.5, 27) };
  });
}

// On a screen or a slide, `gridFor` gives the rows of cells that fit it.
export function drawPanels(holder, scene, gridFor) {
  function measure() {
    const { fontSize, fontFamily } = getComputedStyle(holder);
    const [em, total] = [parseFloat(fontSize), holder.clientWidth];
    return { em, total, fontFamily, cells: total && (gridFor ? gridFor().flat() : freeGrid(scene, total / em)) };
  }
  const before = holder.children.length === scene.panels.length && measure(); // or the figure's width may change
  while (holder.children.length > scene.panels.length) holder.lastChild.remove();
  const elements = scene.panels.map((panel, i) => {
    const element = cellFor(holder, panel, i);
    element.className = panel.wide ? "ef-panel ef-wide" : "ef-panel";
    return element;
  });
  const { em, total, fontFamily, cells } = before || measure();
  if (!cells) return;
  holder.style.setProperty("--ef-columns", Math.max(scene.columns, 2)); // when the page is printed
  scene.panels.forEach((panel, i) => {
    const { width, height, title, words, sharesY, frame, need } = cells[i];
    const { style, children: [, canvas] } = elements[i];
    style.width = `${(100 * width * em - 50) / total}%`; // half a pixel less, or rounding might break the row
    if (need) style.minHeight = `${panel.rows ? words : title + height}em`;
    if (panel.rows) return;
    // A diagram whose words would cover each other gets smaller ones.
    const type = need && !panel.axes ? clamp(frame / need.width, 0.8, 1) : 1;
    canvas.style.fontSize = type < 1 ? `${type}em` : "";
    drawPlot(canvas, { ...panel, sharesY: sharesY && sameAxis(panel.y, scene.panels[i - 1].y) }, width * em, height * em, type * em, fontFamily);
  });
}
