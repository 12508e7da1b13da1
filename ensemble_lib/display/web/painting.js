// Painting sprites on a canvas, which can redraw hundreds of marks in a frame where SVG cannot.
// A `sheet` has the canvas's `pen`, the plot's scale `at`, and the `matrix` from the plot's pixels to its own.
import { html } from "./dom.js";
import { FULL } from "./marks.js";
import { alphaAt, keepsShape, spriteAt } from "./pairing.js";

const COSTLY = 200; // strokes that take longer than copying a layer

const penOf = (width, height) => html("canvas", { width, height }).getContext("2d");
const wipe = (pen) => pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);

function dip(pen, { fill, stroke, dash, cap, join }) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineCap: cap, lineJoin: join });
  pen.setLineDash(dash);
}

function paintDots({ pen, at, matrix }, sprites) {
  const { paint, d, turned } = sprites[0].look;
  const shape = new Path2D();
  shape.addPath(new Path2D(d), new DOMMatrix().rotate(turned ? 45 : 0));
  dip(pen, paint);
  const { a: across, d: down, e: left, f: top } = matrix;
  for (const { x, y, size, width } of sprites.filter((sprite) => sprite.size)) {
    pen.setTransform(across * size, 0, 0, down * size, left + across * at.x(x[0]), top + down * at.y(y[0]));
    pen.lineWidth = width / size;
    if (paint.fill) pen.fill(shape);
    pen.stroke(shape);
  }
}

function paintPaths({ pen, at }, sprites) {
  const [{ look: { paint }, width }] = sprites;
  pen.beginPath();
  pen.rect(at.x(0), at.y(0), at.x(FULL) - at.x(0), at.y(FULL) - at.y(0));
  pen.clip();
  pen.beginPath();
  for (const { x, y } of sprites) {
    x.forEach((_, i) => pen[i && !Number.isNaN(x[i - 1]) ? "lineTo" : "moveTo"](at.x(x[i]), at.y(y[i])));
  }
  dip(pen, paint);
  pen.lineWidth = width;
  if (paint.fill) pen.fill();
  if (paint.stroke && width) pen.stroke();
}

function paintTexts({ pen, at }, sprites) {
  const alpha = pen.globalAlpha;
  for (const { look: { paint, halo, font, anchor, lines, box }, x, y } of sprites) {
    const [left, top] = [at.x(x[0]), at.y(y[0])];
    if (box) {
      const [dx, dy, ...rest] = box.sides;
      dip(pen, box.paint);
      pen.lineWidth = box.width;
      pen.beginPath();
      pen.roundRect(left + dx, top + dy, ...rest);
      pen.fill();
      pen.stroke();
    }
    dip(pen, paint);
    Object.assign(pen, { font, textAlign: anchor === "middle" ? "center" : anchor, lineWidth: halo });
    const { fontBoundingBoxAscent: ascent = 0, fontBoundingBoxDescent: descent = 0 } = pen.measureText("");
    for (const [text, dy] of lines) {
      const place = [left, top + dy + (ascent - descent) / 2];
      pen.globalAlpha = alpha * paint.strokeOpacity;
      pen.strokeText(text, ...place);
      pen.globalAlpha = alpha;
      pen.fillText(text, ...place);
    }
  }
}

// The edges are whole pixels, so that no seam shows between two cells.
function fillCells(pen, fills, xs, ys) {
  const alpha = pen.globalAlpha;
  for (const { paint, runs } of fills) {
    Object.assign(pen, { fillStyle: paint.fill, globalAlpha: alpha * paint.fillOpacity });
    for (const [row, start, end] of runs) pen.fillRect(xs[start], ys[row], xs[end] - xs[start], ys[row + 1] - ys[row]);
  }
  pen.globalAlpha = alpha;
}

function paintCells({ pen, at, matrix }, sprites) {
  const within = (value) => Math.min(Math.max(value, 0), FULL);
  pen.resetTransform();
  for (const { look, x, y } of sprites) {
    const xs = x.map((value) => Math.round(matrix.e + matrix.a * at.x(within(value))));
    const ys = y.map((value) => Math.round(matrix.f + matrix.d * at.y(within(value))));
    if (!look.blurred) {
      fillCells(pen, look.fills, xs, ys);
      continue;
    }
    // A picture with a pixel for each cell is blurred by being enlarged.
    const small = penOf(x.length - 1, y.length - 1);
    fillCells(small, look.fills, [...x.keys()], [...y.keys()].reverse());
    pen.drawImage(small.canvas, xs[0], ys.at(-1), xs.at(-1) - xs[0], ys[0] - ys.at(-1));
  }
}

const PAINTERS = { dot: paintDots, path: paintPaths, text: paintTexts, cells: paintCells };

function paintAll(sheet, sprites, alpha) {
  sheet.pen.save();
  sheet.pen.setTransform(sheet.matrix);
  sheet.pen.globalAlpha = alpha;
  PAINTERS[sprites[0].look.kind](sheet, sprites);
  sheet.pen.restore();
}

// Moves that differ only in their places are painted together.
function batchesOf(moves) {
  const batches = new Map();
  for (const move of moves) {
    const { from, to } = move;
    const key = [to.depth, to.look.kind === "text" || to.look.name, from.alpha, to.alpha, to.look.kind === "path" && [from.width, to.width]].join();
    (batches.get(key) ?? batches.set(key, []).get(key)).push(move);
  }
  return [...batches.values()];
}

// About how many strokes of the pen a sprite takes.
const costOf = ({ look, x }) => (look.kind === "dot" ? 8 : look.fills?.reduce((sum, { runs }) => sum + runs.length / 2, 0) ?? x.length);

// What is costly and does not move is painted once, on a layer of its own. Faint points need one too,
// since in the plot they do not darken where they overlap.
function painterOf(sheet, batch, newLayer) {
  const [{ from, to: { look } }] = batch;
  const ends = batch.every(keepsShape) && batch.map((move) => move.to);
  const spritesAt = (done) => ends || batch.map((move) => spriteAt(move, done));
  const isCostly = ends && (look.blurred || ends.reduce((sum, sprite) => sum + costOf(sprite), 0) > COSTLY);
  if (!isCostly && (look.kind !== "dot" || look.solid || batch.length === 1)) {
    return (done) => paintAll(sheet, spritesAt(done), alphaAt(batch[0], done));
  }
  let [layer, waits] = [null, isCostly && !from.alpha];
  return (done) => {
    // The first frame has much else to do, and what is only coming would hardly show in it.
    if (waits) return (waits = false);
    if (!layer || !ends) {
      if (layer) wipe(layer.pen);
      layer ??= { ...sheet, pen: newLayer() };
      paintAll(layer, spritesAt(done), 1);
    }
    sheet.pen.globalAlpha = alphaAt(batch[0], done);
    sheet.pen.drawImage(layer.pen.canvas, 0, 0);
  };
}

// paint(done) paints the moves when that share of their way is done. free() gives back the canvases'
// memory, of which Safari has little, and which it is slow to take back by itself.
export function makePainter(sheet, moves) {
  const { canvas } = sheet.pen;
  const pens = [sheet.pen];
  const newLayer = () => pens[pens.push(penOf(canvas.width, canvas.height)) - 1];
  const painters = batchesOf(moves).map((batch) => painterOf(sheet, batch, newLayer));
  return {
    paint(done) {
      wipe(sheet.pen);
      for (const paint of painters) paint(done);
    },
    free: () => pens.forEach((pen) => (pen.canvas.width = 0)),
  };
}
