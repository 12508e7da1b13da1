// Drawing a scene at its real size in pixels: its readout, and each panel's axes, legend or table.
import { html, renew, setText, svg } from "./dom.js";
import { FULL, drawMark, drawTags, faded, marker, stroke } from "./marks.js";
import { tr } from "./words.js";

const ruler = document.createElement("canvas").getContext("2d");

function drawAxes(panel, at, box) {
  const { em } = at;
  const grid = !panel.marks.some((mark) => mark.kind === "regions") && !panel.editable;
  const widest = Math.max(0, ...panel.x.ticks.map(([, name]) => at.measure(name)));
  const numeric = panel.x.ticks.every(([, name]) => /^[−\d]/.test(name));
  const crowded = (widest + 0.4 * em) * panel.x.ticks.length > box.width + widest;
  const xTick = ([place, name], i) => {
    const [x, y] = [at.x(place), box.y + box.height];
    const words = crowded && !numeric ? name.split(" ") : [name];
    return [
      svg("path", { d: `M${x} ${y}v${0.3 * em}`, class: "ef-frame" }),
      !(crowded && numeric && i % 2) && words.map((word, line) =>
        svg("text", { x, y: y + (1.25 + line) * em, "text-anchor": "middle", class: "ef-tick" }, word)),
    ];
  };
  const yTick = ([place, name]) => [
    svg("path", { d: `M${box.x} ${at.y(place)}h${-0.3 * em}`, class: "ef-frame" }),
    grid && svg("path", { d: `M${box.x} ${at.y(place)}h${box.width}`, class: "ef-grid" }),
    svg("text", { x: box.x - 0.5 * em, y: at.y(place) + 0.3 * em, "text-anchor": "end", class: "ef-tick" }, name),
  ];
  const label = (text, transform) => svg("text", { transform, "text-anchor": "middle" }, text);
  return [
    panel.x.ticks.map(xTick),
    panel.y.ticks.map(yTick),
    svg("rect", { ...box, class: "ef-frame", "data-limits": [panel.x.low, panel.x.high, panel.y.low, panel.y.high] }),
    label(panel.x.label, `translate(${box.x + box.width / 2} ${box.y + box.height + 2.5 * em})`),
    label(panel.y.label, `translate(${0.9 * em} ${box.y + box.height / 2}) rotate(-90)`),
  ];
}

function drawPlot(canvas, panel, width, height, em) {
  const measure = (text) => ruler.measureText(text).width;
  const widest = Math.max(1.2 * em, ...panel.y.ticks.map(([, name]) => measure(name)));
  const left = panel.axes ? widest + (panel.y.label ? 2 : 0.8) * em : 0.3 * em;
  const [top, right, bottom] = [0.5 * em, panel.axes ? 0.8 * em : left, panel.axes ? 2.9 * em : left];
  const box = { x: left, y: top, width: width - left - right, height: height - top - bottom };
  const at = {
    x: (x) => box.x + (x / FULL) * box.width,
    y: (y) => box.y + (1 - y / FULL) * box.height,
    em,
    measure,
  };
  // A nested <svg> clips what is in it. Points and words may overhang the frame.
  const clipped = (drawn) => svg("svg", { ...box, viewBox: Object.values(box).join(" ") }, drawn);
  const marks = panel.marks.map((mark) =>
    ["points", "text"].includes(mark.kind) ? drawMark(mark, at) : clipped(drawMark(mark, at)));
  canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
  canvas.setAttribute("aria-label", panel.axes ? tr("{title}: {y} against {x}", { title: panel.title, y: panel.y.label, x: panel.x.label }) : panel.title);
  canvas.toggleAttribute("data-editable", panel.editable);
  renew(canvas, [svg("g", {}, panel.axes && drawAxes(panel, at, box)), ...marks, svg("g", {}, drawTags(panel.marks, at))]);
}

function drawTable(panel) {
  const row = (cells, i) => html("tr", { class: panel.highlight.includes(i) && "ef-stressed" },
    cells.map((cell) => html("td", {}, cell)));
  const head = html("tr", {}, panel.header.map((name) => html("th", { scope: "col" }, name)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, panel.rows.map(row)));
}

// The labelled marks of these panels, unless all of them have been `explained` already.
function drawLegend(legend, panels, explained) {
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

// `room` is the height to fit into when the figure is lifted from the page. A panel keeps its element
// from one scene to the next, so that a drag in it survives the redraw.
export function drawPanels(holder, legend, scene, room) {
  const { fontSize, fontFamily } = getComputedStyle(holder);
  const [em, total, count] = [parseFloat(fontSize), holder.clientWidth, scene.panels.length];
  if (!total) return;
  ruler.font = `${0.86 * em}px ${fontFamily}`;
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
    const parts = () => ["ef-title", "ef-table", "ef-legend"].map((name) => html("div", { class: name }));
    const cell = holder.children[i] ?? holder.appendChild(html("div", {}, parts()));
    const [title, body, ownLegend] = cell.children;
    cell.className = wide(panel) ? "ef-panel ef-wide" : "ef-panel";
    setText(title, panel.title);
    drawLegend(ownLegend, [panel], explained);
    if (panel.rows) return body.replaceWith(html("div", { class: "ef-table", tabindex: 0 }, drawTable(panel)));
    if (body.tagName !== "svg") body.replaceWith(svg("svg", { role: "img" }));
    const width = wide(panel) ? total : (total - (columns - 1) * em) / columns;
    const tallest = room ? (room / rows) * (wide(panel) ? 0.62 : 1) - title.offsetHeight - 0.5 * em : 27 * em;
    const height = Math.min(Math.max(width * (room && panel.axes ? 1.05 : panel.aspect), 12.5 * em), Math.max(tallest, 6.5 * em));
    drawPlot(cell.children[1], panel, width, height, em);
  });
}
