// A drawn plot as a list of sprites: each point, curve, bar, text and region, as a thing that can move.
// Their paint is read from the plot's own elements, so that it follows the style sheet and the theme.
//
// A sprite has its `look`, which can only fade, and `x`, `y` (lists, from 0 to FULL), `size`, `width`
// and `alpha`, which can take values in between. Its `keys` say what it is, the surest first.
// `depth` is the place of its mark in the plot. A ring or a tag is `on` a point, and gives that point's `id`.
import { FULL, bordersOf, classAt, letterAt, placeTags, placed, runsOf } from "./marks.js";

export const CROWD = 200; // more points in one mark than the eye can follow. They are never paired by their order.
const [STRESS, STRESSED_SHARE] = [0.5, 0.1]; // the added colour of a changed region, up to this share of the plot

const wording = (text) => text.replace(/[−\d.]+/g, "#");
const familyOf = (mark) => [mark.kind, mark.color, mark.shape, mark.dash, wording(mark.label)].join();

function paintOf(element) {
  const style = getComputedStyle(element);
  const color = (name) => style[name] !== "none" && (/currentcolor/i.test(style[name]) ? style.color : style[name]);
  return {
    fill: color("fill"),
    stroke: color("stroke"),
    fillOpacity: Number(style.fillOpacity),
    strokeOpacity: Number(style.strokeOpacity),
    dash: style.strokeDasharray.match(/[\d.]+/g)?.map(Number) ?? [],
    cap: style.strokeLinecap,
    join: style.strokeLinejoin,
  };
}

// Two looks with the same `name` are painted alike. One that is `solid` hides what is under it.
const lookOf = (kind, solid, parts) => ({ kind, solid, ...parts, name: JSON.stringify([kind, parts]) });
const widthOf = (element) => parseFloat(getComputedStyle(element).strokeWidth);

function dotSprites(mark, group, at) {
  const [family, isRing, styles, elements] = [familyOf(mark), mark.shape === "ring", new Map(), [...group.children]];
  return placed(mark, at).map(({ i, radius }, n) => {
    const element = elements[n];
    const style = isRing ? radius : element.getAttribute("class");
    if (!styles.has(style)) {
      const look = lookOf("dot", mark.opacity === 1, { paint: paintOf(element), d: element.getAttribute("d"), turned: mark.shape === "cross" });
      styles.set(style, { look, width: widthOf(element) });
    }
    const [number, place, count] = [mark.ids[i], `${mark.x[i]} ${mark.y[i]}`, mark.x.length];
    const keys = number === undefined
      ? [`${family} at ${place}`, `${isRing} at ${place}`, count <= CROWD && `${family} ${i} of ${count}`]
      : [`${family} number ${number}`, `${isRing} number ${number}`];
    return { ...styles.get(style), x: [mark.x[i]], y: [mark.y[i]], size: radius, keys, family, isRing, place };
  });
}

// The unbroken pieces of a line or an area.
function piecesOf(mark) {
  const pieces = [{ x: [], y: [] }];
  mark.x.forEach((x, i) => {
    if (x === null || mark.y[i] === null) return pieces.push({ x: [], y: [] });
    pieces.at(-1).x.push(x);
    pieces.at(-1).y.push(mark.y[i]);
  });
  return pieces.filter((piece) => piece.x.length > 1);
}

function pathSprites(mark, group, at, ordinal) {
  const [family, element] = [familyOf(mark), group.firstChild];
  const [look, width] = [lookOf("path", mark.opacity === 1, { paint: paintOf(element) }), widthOf(element)];
  return piecesOf(mark).map(({ x, y }) => {
    // A bar begins with the two corners of its base, and is known by where it stands.
    const isBar = mark.kind === "area" && x.length === 4;
    const place = !isBar ? `${x} ${y}` : y[0] === y[1] ? `x ${x[0]} ${x[1]}` : `y ${y[0]} ${y[1]}`;
    return { look, width, x, y, isBar, keys: [`${family} at ${place}`, `${mark.kind} at ${place}`, `${family} ${ordinal(family)}`] };
  });
}

function writingOf(element) {
  const { fontWeight, fontSize, fontFamily, textAnchor } = getComputedStyle(element);
  return { paint: paintOf(element), halo: widthOf(element), font: `${fontWeight} ${fontSize} ${fontFamily}`, anchor: textAnchor };
}

function textSprites(mark, group, at) {
  const [text, frame] = [group.lastChild, mark.box && group.firstChild];
  const origin = { x: at.x(mark.x[0]), y: at.y(mark.y[0]) };
  const read = (element, name) => Number((element.getAttribute(name) - (origin[name] ?? 0)).toFixed(2));
  const look = lookOf("text", false, {
    ...writingOf(text),
    lines: [...text.children].map((line) => [line.textContent, read(line, "y")]),
    box: frame && { paint: paintOf(frame), width: widthOf(frame), sides: ["x", "y", "width", "height", "rx"].map((name) => read(frame, name)) },
  });
  const place = `${mark.x} ${mark.y}`;
  const isNamed = /\p{L}/u.test(mark.text); // a bare number may well turn up on another bar
  const keys = [`“${mark.text}” at ${place}`, isNamed && `“${mark.text}”`, `words at ${place}`, `“${wording(mark.text)}”`];
  return [{ look, x: mark.x, y: mark.y, keys }];
}

// Regions slide if the classes lie in the same pattern, as on the two sides of a cut that has moved.
function regionSprites(mark, group) {
  const [columns, rows] = [mark.x.length - 1, mark.y.length - 1];
  const elements = group.querySelectorAll(".ef-region");
  const fills = [...runsOf(rows, columns, letterAt(mark)).values()].map((runs, n) => ({ paint: paintOf(elements[n]), runs }));
  const name = [columns, mark.cells, ...fills.map(({ paint }) => [paint.fill, paint.fillOpacity])].join();
  const borders = mark.outline ? [] : bordersOf(mark);
  const pattern = mark.outline ? name : [columns, rows, classAt(mark)(0, 0), borders].join();
  const along = (axis, k) => mark.outline?.[axis].map((value) => value ?? NaN)
    ?? borders.flatMap((ends) => [mark[axis][ends[k]], mark[axis][ends[k + 2]], NaN]);
  const line = group.lastChild;
  return [
    { look: { kind: "cells", name, fills, blurred: Boolean(mark.outline) }, x: mark.x, y: mark.y, keys: [`regions ${pattern}`] },
    { look: lookOf("path", true, { paint: paintOf(line) }), width: widthOf(line), x: along("x", 0), y: along("y", 1), keys: [`boundary ${pattern}`] },
  ];
}

const READERS = { points: dotSprites, line: pathSprites, area: pathSprites, text: textSprites, regions: regionSprites };

// `plot` has the `panel`, its scale `at`, and the `layers` that show its marks and, last, its tags.
export function spritesOf({ panel: { marks }, at, layers }) {
  const counts = new Map();
  const ordinal = (family) => counts.set(family, (counts.get(family) ?? 0) + 1).get(family);
  const sprites = marks.flatMap((mark, depth) => {
    const group = layers[depth].matches("g") ? layers[depth] : layers[depth].firstChild;
    const common = { depth, size: 0, width: 0, alpha: Number(getComputedStyle(group).opacity) };
    return READERS[mark.kind](mark, group, at, ordinal).map((sprite) => ({ ...common, ...sprite, id: Symbol() }));
  });
  const dots = new Map(sprites.filter((sprite) => sprite.place && !sprite.isRing).reverse().map((dot) => [dot.place, dot.id]));
  for (const ring of sprites.filter((sprite) => sprite.isRing)) ring.on = dots.get(ring.place);

  const writing = layers.at(-1).firstChild && writingOf(layers.at(-1).firstChild);
  const share = (pixels, axis) => (FULL * (pixels - at[axis](0))) / (at[axis](FULL) - at[axis](0));
  const tags = placeTags(marks, at).map(({ x, y, text, place }) => ({
    look: lookOf("text", false, { ...writing, lines: [[text, 0]] }),
    x: [share(x, "x")], y: [share(y, "y")], size: 0, width: 0, alpha: 1,
    depth: marks.length, keys: [`tag ${text}`], family: "tag", on: dots.get(place),
  }));
  return [...sprites, ...tags];
}

// The cells whose class differs from one mark of regions to the next, in their new colours. A large
// change is plain to see as it is, and would flash, so it gets less colour.
export function changeBetween(before, after) {
  const [x, y] = ["x", "y"].map((axis) => [...new Set([...before[axis], ...after[axis]])].sort((a, b) => a - b));
  const [was, is] = [before, after].map((mark) => {
    const within = (edges, own) => edges.map((edge) => own.findIndex((next) => next > edge) - 1);
    const [columns, rows, classOf] = [within(x, mark.x), within(y, mark.y), classAt(mark)];
    return (row, column) => (rows[row] < 0 || columns[column] < 0 ? -1 : classOf(rows[row], columns[column]));
  });
  const changed = runsOf(y.length - 1, x.length - 1, (row, column) => (was(row, column) === is(row, column) ? -1 : is(row, column)));
  changed.delete(-1);
  const area = [...changed.values()].flat().reduce((sum, [row, start, end]) => sum + (y[row + 1] - y[row]) * (x[end] - x[start]), 0);
  const fills = [...changed].map(([code, runs]) => ({ paint: { fill: after.colors[code], fillOpacity: 1 }, runs }));
  return area && { look: { kind: "cells", name: "change", fills }, x, y, size: 0, width: 0, alpha: STRESS * Math.min(1, (STRESSED_SHARE * FULL ** 2) / area), keys: [] };
}
