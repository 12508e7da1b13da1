// Drawing one plot at its real size in pixels: its axes, and its marks within them.
import { clamp, renew, svg } from "./dom.js";
import { FULL, drawMark, drawTags } from "./marks.js";
import { passTo } from "./motion.js";
import { tr } from "./words.js";

const ruler = document.createElement("canvas").getContext("2d");
const frames = new WeakMap(); // for each <svg>: what its axes depend on, and its marks

// Gives the width of a tick's name, or of any words in a plot, until it is called for another font.
export function measurer(em, fontFamily) {
  ruler.font = `${0.86 * em}px ${fontFamily}`;
  return (text) => ruler.measureText(text).width;
}

// The room round a plot's frame. A plot that `sharesY` leaves the words of its y axis to its neighbour.
export function marginsOf(panel, em, measure) {
  if (!panel.axes) return { left: 0.3 * em, right: 0.3 * em, top: 0.5 * em, bottom: 0.3 * em };
  const widest = Math.max(1.2 * em, ...panel.y.ticks.map(([, name]) => measure(name)));
  const left = panel.sharesY ? 0.5 * em : widest + (panel.y.label ? 2 : 0.8) * em;
  return { left, right: 0.8 * em, top: 0.5 * em, bottom: 2.9 * em };
}

// Which of these ticks keep their numbers, so that none meets the one before. `reach` is the room that one takes.
function spaced(ticks, place, reach) {
  const clear = (kept) => kept.every((tick, i) => !i || Math.abs(place(tick[0]) - place(kept[i - 1][0])) >= (reach(tick[1]) + reach(kept[i - 1][1])) / 2);
  return ticks.map((_, skip) => ticks.filter((_, i) => i % (skip + 1) === 0)).find(clear) ?? [];
}

// The height that the names of categories need beyond one line. They slant if their words would meet.
function slantOf({ ticks, banded }, width, em, measure) {
  const meet = banded && ticks.some(([, name]) => name.split(" ").some((word) => measure(word) > width / ticks.length));
  return meet ? 0.87 * Math.max(...ticks.map(([, name]) => measure(name))) - 0.4 * em : 0;
}

const hasGrid = (panel) => !panel.marks.some((mark) => mark.kind === "regions") && !panel.editable;

function drawAxes(panel, at, box, slant) {
  const { em } = at;
  const grid = hasGrid(panel);
  const widest = Math.max(0, ...panel.x.ticks.map(([, name]) => at.measure(name)));
  const isNumeric = (axis) => !axis.banded && axis.ticks.every(([, name]) => /^[−\d]/.test(name));
  const numeric = isNumeric(panel.x);
  const xNamed = numeric ? spaced(panel.x.ticks, at.x, (name) => at.measure(name) + 0.3 * em) : panel.x.ticks;
  const yNamed = panel.sharesY ? [] : isNumeric(panel.y) ? spaced(panel.y.ticks, at.y, () => em) : panel.y.ticks;
  const crowded = (widest + 0.4 * em) * panel.x.ticks.length > box.width + widest;
  const xTick = ([place, name], i) => {
    const [x, y] = [at.x(place), box.y + box.height];
    const words = crowded && !numeric && !slant ? name.split(" ") : [name];
    const slanted = slant && { y: y + 0.9 * em, "text-anchor": "end", transform: `rotate(-60 ${x} ${y + 0.6 * em})` };
    return [
      svg("path", { d: `M${x} ${y}v${0.3 * em}`, class: "ef-frame" }),
      xNamed.includes(panel.x.ticks[i]) && words.map((word, line) =>
        svg("text", { x, y: y + (1.25 + line) * em, "text-anchor": "middle", class: "ef-tick", ...slanted }, word)),
    ];
  };
  const yTick = ([place, name], i) => [
    svg("path", { d: `M${box.x} ${at.y(place)}h${-0.3 * em}`, class: "ef-frame" }),
    grid && svg("path", { d: `M${box.x} ${at.y(place)}h${box.width}`, class: "ef-grid" }),
    yNamed.includes(panel.y.ticks[i]) && svg("text", { x: box.x - 0.5 * em, y: at.y(place) + 0.3 * em, "text-anchor": "end", class: "ef-tick" }, name),
  ];
  const label = (text, transform) => svg("text", { transform, "text-anchor": "middle" }, text);
  return [
    panel.x.ticks.map(xTick),
    panel.y.ticks.map(yTick),
    svg("rect", { ...box, class: "ef-frame", "data-limits": [panel.x.low, panel.x.high, panel.y.low, panel.y.high] }),
    label(panel.x.label, `translate(${box.x + box.width / 2} ${box.y + box.height + slant + 2.5 * em})`),
    !panel.sharesY && label(panel.y.label, `translate(${0.9 * em} ${box.y + box.height / 2}) rotate(-90)`),
  ];
}

function drawStill(canvas, panel, width, height, em, fontFamily) {
  const measure = measurer(em, fontFamily);
  const { left, right, top, bottom } = marginsOf(panel, em, measure);
  const slant = slantOf(panel.x, width - left - right, em, measure);
  const box = { x: left, y: top, width: width - left - right, height: height - top - bottom - slant };
  const at = {
    x: (x) => box.x + (x / FULL) * box.width,
    y: (y) => box.y + (1 - y / FULL) * box.height,
    em,
    dot: 0.4 * em * (panel.editable ? clamp(Math.sqrt(box.width * box.height) / (15 * em), 0.7, 1) : 1), // or in a small plane they would hide it
    measure,
  };
  // A nested <svg> clips what is in it. Points and words may overhang the frame.
  const clipped = (drawn) => svg("svg", { ...box, viewBox: Object.values(box).join(" ") }, drawn);
  // What stands in the same frame as before is kept. Points are not, since the editor changes their elements.
  const frame = JSON.stringify([{ ...panel, title: "", marks: hasGrid(panel) }, box, em, measure(panel.x.label)]);
  const last = frames.get(canvas)?.frame === frame && frames.get(canvas);
  frames.set(canvas, { frame, marks: panel.marks });
  const axes = last ? canvas.firstChild : svg("g", {}, panel.axes && drawAxes(panel, at, box, slant));
  const marks = panel.marks.map((mark, i) => {
    if (["points", "text"].includes(mark.kind)) return drawMark(mark, at);
    return last.marks?.[i] === mark ? canvas.children[i + 1] : clipped(drawMark(mark, at));
  });
  canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
  canvas.setAttribute("aria-label", panel.axes ? tr("{title}: {y} against {x}", { title: panel.title, y: panel.y.label, x: panel.x.label }) : panel.title);
  canvas.toggleAttribute("data-editable", panel.editable);
  renew(canvas, [axes, ...marks, svg("g", {}, drawTags(panel.marks, at))]);
  return { at, layers: [...canvas.children].slice(1) };
}

export function drawPlot(canvas, panel, width, height, em, fontFamily) {
  passTo(canvas, panel, () => drawStill(canvas, panel, width, height, em, fontFamily));
}
