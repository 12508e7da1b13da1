// Fitting a figure to the room that a screen or a slide leaves it. The fit allows for the fullest of the
// states that were computed ahead, and is kept, so that nothing moves while a slider does.
import { html } from "./dom.js";
import { GAP, bestGrid, rowsOf } from "./grids.js";
import { FULL } from "./marks.js";
import { drawLegend, drawReadout, drawTable, usualColumns } from "./panels.js";
import { marginsOf, measurer } from "./plots.js";
import { storedScenes } from "./stored.js";

const LEAST = { width: 8, height: 7, strip: 4.6 }; // ems, of a plot's frame
const EASY = { scale: 0.75, width: 11 }; // Plots that would be lower or narrower take more room, if there is any.

const most = (numbers) => Math.max(0, ...numbers);
const shapeOf = (scene) => scene.panels.map((panel) => [Boolean(panel.rows), panel.axes, panel.wide]).join();

// The few of these that are written longest. One of them takes the most lines.
function longest(items, written) {
  const distinct = new Map(items.map((item) => [written(item), item]));
  return [...distinct].sort(([a], [b]) => b.length - a.length).slice(0, 3).map(([, item]) => item);
}

// Lays out these elements unseen, all at once, and gives what `read` finds.
function tryOut(holder, elements, read) {
  const bench = holder.appendChild(html("div", { class: "ef-bench", "aria-hidden": "true" }, elements));
  const found = read();
  bench.remove();
  return found;
}

// The least frame, in ems, in which the words of a diagram do not cover each other. drawText sizes them.
function roomForWords(marks, measure) {
  const boxes = marks.filter((mark) => mark.kind === "text").map(({ text, x, y, anchor, box }) => {
    const lines = text.split("\n");
    const width = most(lines.map(measure)) + (box ? 0.8 : 0.3);
    const before = width * { start: 0, middle: 0.5, end: 1 }[anchor];
    return { x: x[0] / FULL, y: y[0] / FULL, before, after: width - before, height: 1.05 * lines.length + (box ? 0.5 : 0) };
  }).sort((a, b) => a.x - b.x);
  const pairs = boxes.flatMap((a, i) => boxes.slice(i + 1).map((b) =>
    ({ width: (a.after + b.before) / (b.x - a.x), height: (a.height + b.height) / 2 / Math.abs(a.y - b.y) })));
  const width = most([
    ...pairs.filter((pair) => pair.height > 25 && pair.width < 60).map((pair) => pair.width), // those on one level
    ...boxes.flatMap(({ x, before, after }) => [(before - 0.6) / x, (after - 0.6) / (1 - x)]).filter((asked) => asked < 30),
  ]);
  return { width, height: most(pairs.filter((pair) => pair.width > width && pair.height <= 25).map((pair) => pair.height)) };
}

// The least frame along which the words of a plot's axes fit.
function roomForAxes({ x, y }, measure) {
  const names = (axis) => axis.ticks.map(([, name]) => name).filter((_, i, all) => all.some((name) => !/^[−\d]/.test(name)));
  return {
    width: Math.max(measure(x.label) / 0.86 - 2, names(x).length * (most(names(x).flatMap((name) => name.split(" ")).map(measure)) + 0.1)),
    height: Math.max(measure(y.label) / 0.86 - 4, 1.05 * names(y).length),
  };
}

// What grids.js must know of a plot, given each state of it.
function needOf(states, measure) {
  const [{ wide, axes }] = states;
  const aspect = most(states.map((panel) => panel.aspect));
  const strip = wide && aspect < 0.45;
  const hasWords = states.some(({ marks }) => marks.some((mark) => mark.kind === "text"));
  const distinct = (key) => [...new Map(states.map((panel) => [JSON.stringify(key(panel)), panel])).values()];
  const framed = distinct(({ x, y }) => [x, y]);
  const rooms = axes ? framed.map((panel) => roomForAxes(panel, measure)) : states.map(({ marks }) => roomForWords(marks, measure));
  return {
    wide,
    strip,
    aspect,
    margins: framed.map((panel) => marginsOf(panel, 1, measure)).reduce((a, b) => (b.left > a.left ? b : a)),
    yAxis: axes && JSON.stringify(states.map((panel) => panel.y)),
    width: most([LEAST.width, ...rooms.map((room) => room.width)]),
    height: most([strip && !hasWords ? LEAST.strip : LEAST.height, ...rooms.map((room) => room.height)]),
  };
}

// Gives the function that finds a scene's grid. Its `room` has a `name`, which changes when the room
// does, heights(), the least and the most that the panels may take, and two flags: whether plots
// should grow until they `fill` it, and whether the readout, legend and note are `stacked` with them.
export function makeFitting(pack, { readout, panels, legend, note }) {
  let [fitted, grid] = [null, null];

  // Each of the three gets the height of its fullest state.
  function reserve(scenes) {
    const labels = (scene) => [...new Set(scene.panels.flatMap((panel) => panel.marks.map((mark) => mark.label)))].join();
    const copies = [
      [readout, (scene) => JSON.stringify([scene.readout, scene.labels]), drawReadout],
      [legend, labels, (copy, scene) => drawLegend(copy, scene.panels)],
      [note, (scene) => scene.note, (copy, scene) => copy.append(scene.note)],
    ].map(([part, written, draw]) => [part, longest(scenes, written).map((scene) => {
      const copy = html(part.localName, { class: part.className });
      draw(copy, scene);
      return copy;
    })]);
    const heights = tryOut(panels, copies.map(([, all]) => all), () => copies.map(([, all]) => most(all.map((copy) => copy.offsetHeight))));
    copies.forEach(([part], i) => (part.style.minHeight = `${heights[i]}px`));
  }

  function fit(scene, room, em, fontFamily) {
    const scenes = [scene, ...storedScenes(pack).filter((other) => shapeOf(other) === shapeOf(scene))];
    for (const part of [readout, legend, note]) part.style.minHeight = "";
    if (room.stacked) reserve(scenes);
    const [total, heights] = [panels.clientWidth / em, room.heights()];
    const states = scene.panels.map((_, i) => scenes.map((one) => one.panels[i]));
    const titles = states.map((all) => longest(all, (panel) => panel.title));
    const tables = states.map((all) => (all[0].rows ? longest(all, (panel) => JSON.stringify([panel.header, panel.rows])) : []));
    const sized = (kind, width, content) => html("div", { class: `ef-${kind}`, style: `width:${width}` }, content);

    const narrowest = tables.map((all) => all.map((panel) => sized("table", "min-content", drawTable(panel))));
    const widths = tables.flat().length ? tryOut(panels, narrowest, () => narrowest.map((all) => most(all.map((table) => table.offsetWidth)))) : [];
    const inPixels = measurer(em, fontFamily);
    const needs = states.map((all, i) => (all[0].rows ? { wide: all[0].wide, width: widths[i] / em + 0.2 } : needOf(all, (text) => inPixels(text) / em)));

    const others = [1, 2, 3, 4].filter((n) => n <= needs.length).flatMap((n) => [[n, true], [n, false]]);
    const grids = [[usualColumns(scene, total), true], ...others].map(([columns, spans]) => rowsOf(needs, total, columns, spans));
    const words = grids.flatMap((rows) => rows.flat().map((cell, i) => [
      cell,
      titles[i].map((panel) => sized("title", `${cell.width}em`, panel.title)),
      tables[i].map((panel) => sized("table", `${cell.width}em`, drawTable(panel))),
    ]));
    tryOut(panels, words.map(([, ...parts]) => parts), () => words.forEach(([cell, ...parts]) => {
      const [title, table] = parts.map((all) => most(all.map((part) => part.offsetHeight)) / em);
      Object.assign(cell, { title, words: title + (table && table + GAP.down) });
    }));

    const [least, greatest] = heights.map((height) => height / em);
    for (let height = least; ; height = Math.min(height + 2, greatest)) {
      const best = bestGrid(grids, height, room.fills);
      const easy = best.scale >= EASY.scale && best.over + best.short < 0.001 && best.rows.flat().every(({ frame }) => frame >= EASY.width);
      if (easy || height >= greatest) return best.rows;
    }
  }

  return function gridFor(scene, room) {
    const { fontSize, fontFamily } = getComputedStyle(panels);
    const name = [room.name, panels.clientWidth, fontSize, shapeOf(scene)].join();
    // A state that was not computed ahead may hold a deeper tree.
    const outgrown = () => grid.flat().some(({ need }, i) => scene.panels[i].aspect > need.aspect);
    if (name !== fitted || outgrown()) [fitted, grid] = [name, fit(scene, room, parseFloat(fontSize), fontFamily)];
    return grid;
  };
}
