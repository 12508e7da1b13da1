// A plot's passage from one picture to the next. Its SVG is the new picture from the first moment, so
// whatever reads, edits or saves it never meets a state in between. For the length of the motion, the
// marks are transparent, and a film (a <canvas>) over them shows them on their way.
import { clamp, html } from "./dom.js";
import { makePainter } from "./painting.js";
import { keepsShape, movesBetween, spriteAt } from "./pairing.js";
import { CROWD, changeBetween, spritesOf } from "./sprites.js";

const [LONGEST, SHORTEST, FRAME] = [450, 100, 16]; // milliseconds
const OVERHANG = 0.5; // ems by which the film is larger than the plot on each side

const drawn = new WeakMap(); // for each <svg>: its plot, with its sprites once they are read, and when it last changed
const running = new Map(); // for each <svg> that is in motion: the motion
let [deadline, request] = [0, 0];

// Plots that `draw` changes pass into their new pictures, and are at rest by this time on the page's clock.
// All other drawing gives stills.
export function inMotion(until, draw) {
  deadline = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : until;
  try {
    draw();
  } finally {
    deadline = 0;
  }
}

export function endMotions(within) {
  for (const [canvas, motion] of running) if (within.contains(canvas)) motion.end();
}

const sameMarks = ({ marks: a }, { marks: b }) =>
  a.length === b.length && a.every((mark, i) => mark === b[i] || JSON.stringify(mark) === JSON.stringify(b[i]));

// A diagram has no scale. An axis may count something in its label, such as the round.
const scalesOf = ({ axes, x, y }) => String(axes && [x, y].map(({ label, low, high }) => [label.replace(/\d+/g, ""), low, high]));

// Where regions fade into others, the cells that change their class stand out for a moment.
function pulses(before, after, moves) {
  const earlier = before.marks.filter((mark) => mark.kind === "regions");
  return after.marks.flatMap((mark, depth) => {
    const old = mark.kind === "regions" && earlier.shift();
    const slides = () => moves.some((move) => move.to.depth === depth && !keepsShape(move));
    const change = old && old !== mark && !slides() && changeBetween(old, mark);
    const to = { ...change, depth: depth - 0.25, isLeaving: true };
    return change ? [{ from: to, to, pulse: change.alpha }] : [];
  });
}

// Where the film must lie in the plot's panel, its size in pixels, and the matrix from the plot's pixels
// to those. A slide is scaled as a whole, so the screen's pixels are not always those of the layout.
function frameFor(canvas, em) {
  const [box, panel] = [canvas, canvas.parentElement].map((element) => element.getBoundingClientRect());
  const { width, height } = canvas.viewBox.baseVal;
  const zoom = box.width / parseFloat(getComputedStyle(canvas).width);
  const margin = Math.round(OVERHANG * em) * zoom; // whole pixels, so that the browser rounds both places alike
  const place = { left: box.left - margin - panel.left, top: box.top - margin - panel.top, width: box.width + 2 * margin, height: box.height + 2 * margin };
  const pixels = (from, to) => Math.round((to + margin) * devicePixelRatio) - Math.round((from - margin) * devicePixelRatio);
  const size = [pixels(box.left, box.right), pixels(box.top, box.bottom)];
  const scale = Math.min(box.width / width, box.height / height);
  return {
    size,
    style: Object.entries(place).map(([side, length]) => `${side}:${length / zoom}px`).join(";"),
    matrix: new DOMMatrix()
      .scale(size[0] / place.width, size[1] / place.height)
      .translate((place.width - scale * width) / 2, (place.height - scale * height) / 2)
      .scale(scale),
  };
}

// `shown` is the sprites that are on the screen, and `before` the panel that they belong to.
function makeMotion(canvas, shown, before, length, until) {
  const film = html("canvas", { class: "ef-film", "aria-hidden": "true" });
  let [moves, frame, painter, done, start] = [null, null, null, 0, null];
  const plot = () => drawn.get(canvas).plot;
  // The browser need not lay out a crowd of points until the end, if they are not the figure's own.
  plot().panel.marks.forEach((mark, i) => mark.ids?.length === 0 && mark.x.length > CROWD && plot().layers[i].classList.add("ef-crowd"));

  // Reads the plot as it is now drawn. This changes nothing in the page, so it is laid out once for all plots.
  function measure() {
    if (painter) return;
    const { panel, at } = plot();
    const related = scalesOf(before) === scalesOf(panel);
    moves = canvas.clientWidth ? movesBetween(shown, (plot().sprites = spritesOf(plot())), related) : [];
    if (related && moves.length) moves = [...moves, ...pulses(before, panel, moves)].sort((a, b) => a.to.depth - b.to.depth);
    frame = moves.length && frameFor(canvas, at.em);
  }

  // What lies under all that changes stays as it is.
  function cover() {
    const first = moves.find((move) => move.pulse || move.from.alpha !== move.to.alpha || !keepsShape(move));
    if (!first) return null;
    const lowest = Math.ceil(first.to.depth);
    plot().layers.forEach((layer, i) => (i < lowest ? layer.removeAttribute("class") : layer.classList.add("ef-passing")));
    [film.width, film.height] = frame.size;
    film.style.cssText = frame.style;
    canvas.parentElement.append(film);
    return makePainter({ pen: film.getContext("2d"), at: plot().at, matrix: frame.matrix }, moves.filter((move) => move.to.depth > lowest - 1));
  }

  function advance(now) {
    start ??= now - FRAME; // so that the first frame shows a change
    const share = (now - start) / Math.min(length, until - FRAME - start);
    if (!(canvas.isConnected && share > 0 && share < 1 && (painter ??= cover()))) return end();
    done = Math.sin((share * Math.PI) / 2);
    painter.paint(done);
  }

  function uncover() {
    for (const layer of plot().layers) layer.removeAttribute("class");
    painter?.free();
    painter = null;
    film.remove(); // it overhangs, and must not count when the figure is fitted to its room
  }

  function end() {
    uncover();
    running.delete(canvas);
  }

  const sprites = () => moves?.map((move) => spriteAt(move, done)).filter((sprite) => !sprite.isLeaving || sprite.alpha > 0.02) ?? shown;
  return { measure, advance, uncover, end, sprites };
}

function showFrame() {
  const now = performance.now();
  for (const motion of running.values()) motion.measure();
  for (const motion of running.values()) motion.advance(now);
  askForFrame();
}

function askForFrame() {
  cancelAnimationFrame(request);
  if (running.size) request = requestAnimationFrame(showFrame);
}

// `draw` puts the panel into the <svg>, and gives its `at` and its `layers`, as sprites.js needs them.
// The same marks at another size start no motion, and do not stop one.
export function passTo(canvas, panel, draw) {
  const [last, motion, now] = [drawn.get(canvas), running.get(canvas), performance.now()];
  const mayMove = last && deadline > now;
  const changes = (mayMove || motion) && !sameMarks(last.plot.panel, panel);
  const shown = changes && mayMove && (motion?.sprites() ?? last.plot.sprites ?? spritesOf(last.plot));
  if (changes) motion?.end();
  else if (motion) {
    motion.uncover();
    queueMicrotask(showFrame); // a resize is drawn within a frame, so the next one would be too late
  }
  drawn.set(canvas, { plot: { panel, ...draw() }, stepped: shown ? now : last?.stepped ?? -Infinity });
  if (!shown) return;
  // Steps that come quickly, as from a key that is held down, move quickly.
  running.set(canvas, makeMotion(canvas, shown, last.plot.panel, clamp(now - last.stepped, SHORTEST, LONGEST), deadline));
  askForFrame();
}
