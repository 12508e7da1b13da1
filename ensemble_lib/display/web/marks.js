// Drawing the five kinds of mark. `at` maps a mark's 0..FULL coordinates to pixels, and has the
// font size `em`, by which everything is scaled.
import { svg } from "./dom.js";

export const FULL = 10000;

const PLUS = "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z";
const SHAPES = {
  circle: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
  triangle: "M0-1.3L1.2.85H-1.2z",
  wedge: "M0 1.3L1.2-.85H-1.2z",
  square: "M-.9-.9h1.8v1.8h-1.8z",
  diamond: "M0-1.25L1.25 0 0 1.25-1.25 0z",
  plus: PLUS,
  cross: PLUS,
};

export function marker(mark, x, y, radius, hollow, attributes = {}) {
  const ring = mark.shape === "ring";
  return svg("path", {
    d: SHAPES[ring ? "circle" : mark.shape],
    transform: `translate(${x} ${y}) scale(${radius})${mark.shape === "cross" ? " rotate(45)" : ""}`,
    class: ring ? "ef-ring" : hollow ? "ef-dot ef-hollow" : "ef-dot",
    style: `color:${mark.color};--radius:${radius}px`,
    ...attributes,
  });
}

// The points of a mark that lie within the frame, in pixels.
export function placed(mark, at) {
  const inside = (i) => [mark.x[i], mark.y[i]].every((v) => v !== null && v >= 0 && v <= FULL);
  return [...mark.x.keys()].filter(inside).map((i) => {
    const dot = at.dot * mark.radius[i];
    const radius = mark.shape === "ring" ? 1.4 * dot + 0.15 * at.em : dot;
    return { i, x: at.x(mark.x[i]), y: at.y(mark.y[i]), radius, text: mark.text[i], place: `${mark.x[i]} ${mark.y[i]}` };
  });
}

const drawPoints = (mark, at) => placed(mark, at).map(({ i, x, y, radius }) =>
  marker(mark, x, y, radius, mark.hollow[i], { "data-point": mark.ids[i], "data-hover": mark.hover[i] }));

const SIDES = [[0.75, -0.75], [1, 0], [-1, 0], [0, -1], [-0.75, -0.75], [0.75, 0.75], [0, 1], [-0.75, 0.75]];

// Each point's text goes on the first side where it covers nothing. With no room it is left out.
export function placeTags(marks, at) {
  const dots = marks.filter((mark) => mark.kind === "points").flatMap((mark) => placed(mark, at));
  const taken = dots.map(({ x, y, radius }) => ({ x, y, across: 0.85 * radius, up: 0.85 * radius }));
  const free = (a) => a.x - a.across > at.x(0) && a.x + a.across < at.x(FULL) + 0.7 * at.em
    && taken.every((b) => Math.abs(a.x - b.x) >= a.across + b.across || Math.abs(a.y - b.y) >= a.up + b.up);
  return dots.filter((dot) => dot.text).flatMap(({ x, y, text, place }) => {
    const reach = 0.15 * at.em + Math.max(...dots.map((dot) => (dot.x === x && dot.y === y ? dot.radius : 0)));
    const [across, up] = [0.45 * at.measure(text), 0.33 * at.em];
    const spot = SIDES.map(([dx, dy]) => ({ x: x + dx * (reach + across), y: y + dy * (reach + up), across, up })).find(free);
    if (spot) taken.push(spot);
    return spot ? [{ x: spot.x, y: spot.y, text, place }] : [];
  });
}

export const drawTags = (marks, at) => placeTags(marks, at).map(({ x, y, text }) => svg("text", { x, y, class: "ef-tag" }, text));

function trace(mark, at) {
  let pen = "M";
  return mark.x.map((x, i) => {
    const broken = x === null || mark.y[i] === null;
    const step = broken ? "" : `${pen}${at.x(x).toFixed(1)} ${at.y(mark.y[i]).toFixed(1)}`;
    pen = broken ? "M" : "L";
    return step;
  }).join("");
}

export const stroke = (mark, em) => ({
  fill: "none",
  stroke: mark.color,
  "stroke-width": (mark.width * em) / 14,
  "stroke-dasharray": mark.dash && `${0.4 * em} ${0.3 * em}`,
  "stroke-linejoin": "round",
});

const drawLine = (mark, at) => svg("path", { d: trace(mark, at), ...stroke(mark, at.em) });

const drawArea = (mark, at) => svg("path", { d: trace(mark, at), fill: mark.color });

function drawText(mark, at) {
  const lines = mark.text.split("\n");
  const [x, y, leading] = [at.x(mark.x[0]), at.y(mark.y[0]), 1.05 * at.em];
  const width = Math.max(...lines.map((line) => at.measure(line))) + 0.7 * at.em;
  const height = lines.length * leading + 0.45 * at.em;
  const left = x - { start: 0.35 * at.em, middle: width / 2, end: width - 0.35 * at.em }[mark.anchor];
  const frame = { x: left, y: y - height / 2, width, height, rx: 0.3 * at.em, stroke: mark.color };
  const line = (text, i) => svg("tspan", { x, y: y + (i - (lines.length - 1) / 2) * leading }, text);
  return [
    mark.box && svg("rect", { ...frame, class: "ef-box" }),
    svg("text", { "text-anchor": mark.anchor, class: "ef-words" }, lines.map(line)),
  ];
}

// A cell of a mark of regions has a letter, which tells its class and its shade.
export function letterAt({ x, cells, first }) {
  return (row, column) => cells.charCodeAt(row * (x.length - 1) + column) - first;
}

export function classAt({ x, cells, first, shades }) {
  return (row, column) => Math.floor((cells.charCodeAt(row * (x.length - 1) + column) - first) / shades.length);
}

// For each code, the runs of cells that have it, as [row, first column, column after the last].
export function runsOf(rows, columns, codeAt) {
  const runs = new Map();
  for (let row = 0; row < rows; row++) {
    for (let start = 0, end = 1; start < columns; start = end++) {
      const code = codeAt(row, start);
      while (end < columns && codeAt(row, end) === code) end++;
      (runs.get(code) ?? runs.set(code, []).get(code)).push([row, start, end]);
    }
  }
  return runs;
}

// The cells' sides at which the class changes, as the [column, row, column, row] of their two corners.
export function bordersOf(mark) {
  const [borders, kind] = [[], classAt(mark)];
  for (let row = 0; row < mark.y.length - 1; row++) {
    for (let column = 0; column < mark.x.length - 1; column++) {
      if (row && kind(row - 1, column) !== kind(row, column)) borders.push([column, row, column + 1, row]);
      if (column && kind(row, column - 1) !== kind(row, column)) borders.push([column, row, column, row + 1]);
    }
  }
  return borders;
}

// One path for each shade of each class, made of runs of equal cells, and one for the boundary.
function drawRegions(mark, at) {
  const [xs, ys] = [mark.x.map((x) => at.x(x).toFixed(2)), mark.y.map((y) => at.y(y).toFixed(2))];
  const fills = runsOf(ys.length - 1, xs.length - 1, letterAt(mark));
  const cells = ([row, start, end]) => `M${xs[start]} ${ys[row]}H${xs[end]}V${ys[row + 1]}H${xs[start]}z`;
  const side = ([left, low, right, high]) => `M${xs[left]} ${ys[low]}${low === high ? `H${xs[right]}` : `V${ys[high]}`}`;
  const shaded = ([code, runs]) => {
    const [owner, shade] = [Math.floor(code / mark.shades.length), code % mark.shades.length];
    const paint = { fill: mark.colors[owner], style: `--shade:${mark.shades[shade]}` };
    return svg("path", { d: runs.map(cells).join(""), ...paint, class: "ef-region", "data-class": owner - 1 });
  };
  if (!mark.outline) return [[...fills].map(shaded), svg("path", { d: bordersOf(mark).map(side).join(""), class: "ef-boundary" })];
  // Pixels stand in for a smooth boundary, so they are blurred, and the curve itself is drawn on top.
  const id = `ef-blur-${Math.random().toString(36).slice(2)}`;
  return [
    svg("filter", { id, "color-interpolation-filters": "sRGB" }, svg("feGaussianBlur", { stdDeviation: 0.55 * (xs[1] - xs[0]) })),
    svg("g", { filter: `url(#${id})` }, [...fills].map(shaded)),
    svg("path", { d: trace(mark.outline, at), class: "ef-boundary ef-smooth" }),
  ];
}

const PAINTERS = { points: drawPoints, line: drawLine, area: drawArea, text: drawText, regions: drawRegions };

// A faint mark needs more colour to be seen on a dark page.
export const faded = (opacity) => opacity < 1 && `opacity:calc(${opacity} + var(--ef-lift, 0) * ${1 - opacity})`;

export const drawMark = (mark, at) => svg("g", { style: faded(mark.opacity) }, PAINTERS[mark.kind](mark, at));
