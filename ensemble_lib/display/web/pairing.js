// Deciding which sprite of one picture becomes which of the next. The result is a list of moves,
// from the lowest to the topmost. A move has the sprite as it starts, `from`, and as it ends, `to`.

const isRising = (values) => values.every((value, i) => !i || value >= values[i - 1]);
const isConstant = (values) => values.every((value) => value === values[0]);
const isUpright = ({ x, y }) => isConstant(x) && !isConstant(y);
const isLevel = ({ x, y }) => isConstant(y) && !isConstant(x);

// Gives each of two curves a point wherever the other has one. Past its end, a curve stays at its last point.
function merged(curves) {
  const [next, both] = [[0, 0], curves.map(() => ({ x: [], y: [] }))];
  while (curves.some((curve, k) => next[k] < curve.x.length)) {
    const here = Math.min(...curves.map((curve, k) => curve.x[next[k]] ?? Infinity));
    curves.forEach(({ x, y }, k) => {
      const i = next[k];
      const own = x[i] === here || !i ? i : i === x.length ? i - 1 : null;
      both[k].x.push(own === null ? here : x[own]);
      both[k].y.push(own === null ? y[i - 1] + ((y[i] - y[i - 1]) * (here - x[i - 1])) / (x[i] - x[i - 1]) : y[own]);
      if (x[i] === here) next[k]++;
    });
  }
  return both;
}

// The places of two sprites as lists of the same length, or nothing if one shape cannot become the other.
function aligned(a, b) {
  if (a.look.kind !== "path") return [a, b];
  if (a.x.length === 2 && ((isUpright(a) && isLevel(b)) || (isLevel(a) && isUpright(b)))) return null;
  if (a.x.length === b.x.length) return [a, b];
  if (isRising(a.x) && isRising(b.x)) return merged([a, b]);
  const [short, long] = a.x.length < b.x.length ? [a, b] : [b, a];
  if (!short.x.every((x, i) => x === long.x[i] && short.y[i] === long.y[i])) return null;
  return [a, b].map(({ x, y }) => ({ x: long.x.map((_, i) => x[i] ?? x.at(-1)), y: long.y.map((_, i) => y[i] ?? y.at(-1)) }));
}

// Adds to `pairs`, which gives each sprite that has a partner the move that the two share.
function pairUp(before, after, keysOf, pairs) {
  for (let rank = 0; after.some((sprite) => !pairs.has(sprite) && rank < keysOf(sprite).length); rank++) {
    const waiting = new Map();
    for (const sprite of before) {
      const key = !pairs.has(sprite) && keysOf(sprite)[rank];
      if (key) (waiting.get(key) ?? waiting.set(key, []).get(key)).push(sprite);
    }
    for (const sprite of after) {
      const partner = !pairs.has(sprite) && waiting.get(keysOf(sprite)[rank])?.shift();
      const places = partner && aligned(partner, sprite);
      if (!places) continue;
      const [from, to] = [partner, sprite].map((one, k) => (places[k] === one ? one : { ...one, ...places[k] }));
      const move = { from, to, number: pairs.size };
      pairs.set(partner, move).set(sprite, move);
    }
  }
}

// A sprite before it has come or after it has gone. A point is small, a bar is flat on its base, and a
// ring or a tag is with its point, which moves from `here` to `there`.
function absent(sprite, here, there) {
  const along = (axis) => (sprite.isBar ? [0, 1, 1, 0].map((corner) => sprite[axis][corner])
    : here ? [sprite[axis][0] + there[axis][0] - here[axis][0]] : sprite[axis]);
  return { ...sprite, x: along("x"), y: along("y"), size: sprite.isRing ? 1.6 * sprite.size : sprite.size, alpha: 0 };
}

// If the two pictures are not `related`, as when their axes differ, one only fades into the other.
export function movesBetween(before, after, related) {
  const pairs = new Map();
  const candidates = related ? [...before.filter((one) => !one.isLeaving), ...before.filter((one) => one.isLeaving)] : [];
  const [free, carried] = [(one) => !one.on, (one) => one.on];
  pairUp(candidates.filter(free), after.filter(free), (sprite) => sprite.keys, pairs);
  const carriers = new Map([...pairs].map(([sprite, move]) => [sprite.id, move]));
  const withPoint = ({ on, family }) => (carriers.has(on) ? [`${family} ${carriers.get(on).number}`] : []);
  pairUp(candidates.filter(carried), after.filter(carried), withPoint, pairs);

  const leaving = [];
  let depth = -0.5; // what leaves stays just over what it lay on
  for (const sprite of before) {
    const [pair, carrier] = [pairs.get(sprite), carriers.get(sprite.on)];
    if (pair && pair.from.look.name === pair.to.look.name) {
      depth = pair.to.depth + 0.5;
      continue;
    }
    const end = pair ? { ...pair.from, x: pair.to.x, y: pair.to.y, size: pair.to.size, alpha: 0 } : absent(sprite, carrier?.from, carrier?.to);
    leaving.push({ from: pair?.from ?? sprite, to: { ...end, depth: pair ? pair.to.depth - 0.5 : depth, isLeaving: true } });
  }
  const coming = after.map((sprite) => {
    const [pair, carrier] = [pairs.get(sprite), carriers.get(sprite.on)];
    if (!pair) return { from: absent(sprite, carrier?.to, carrier?.from), to: sprite };
    return pair.from.look.name === pair.to.look.name ? pair : { from: { ...pair.from, alpha: 0 }, to: pair.to };
  });
  return [...leaving, ...coming].sort((a, b) => a.to.depth - b.to.depth);
}

const same = (a, b) => a === b || a.every((value, i) => Object.is(value, b[i]));
export const keepsShape = ({ from, to }) => from.size === to.size && from.width === to.width && same(from.x, to.x) && same(from.y, to.y);

// Of two solid things that change places, each is mostly there halfway, or what they share would turn pale.
export function alphaAt({ from, to, pulse }, done) {
  if (pulse) return pulse * Math.sin(Math.PI * done ** 2);
  const share = !to.look.solid ? done : to.alpha > from.alpha ? 1 - (1 - done) ** 2 : done ** 2;
  return from.alpha + share * (to.alpha - from.alpha);
}

// The sprite when this share of its way is `done`.
export function spriteAt(move, done) {
  const { from, to } = move;
  const mix = (a, b) => a + done * (b - a);
  const along = (axis) => to[axis].map((value, i) => mix(from[axis][i], value));
  return { ...to, x: along("x"), y: along("y"), size: mix(from.size, to.size), width: mix(from.width, to.width), alpha: alphaAt(move, done) };
}
