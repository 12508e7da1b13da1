// Choosing the rows in which a figure's panels stand, and the size of each. This is arithmetic alone.
//
// Each panel has a `need`: the least `width` and `height` at which it can be read, and whether it is
// `wide`. A plot's are those of its frame, and it also has its `aspect`, its `margins`, and `yAxis`,
// which is equal for plots that can share one. A wide plot is either the main one or a low `strip`,
// which counts for less than the others. All lengths are in ems.

export const GAP = { across: 0.6, down: 0.4 };
const SHARED_MARGIN = 0.5; // on the left of a plot that shares its neighbour's y axis, as in plots.js
const CRAMPED = 14; // plots narrower than this share their y axis if they can

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const sides = ({ need, sharesY }) => (need.margins ? (sharesY ? SHARED_MARGIN : need.margins.left) + need.margins.right : 0);
const ends = ({ need }) => need.margins.top + need.margins.bottom;
const plotsIn = (row) => row.filter(({ need }) => need.margins);

// The cells of a row get equal frames, except that one which needs more has it, if the others can spare it.
function shareWidth(row, total) {
  const left = () => total - GAP.across * (row.length - 1) - sum(row.map(sides));
  if (left() / row.length < CRAMPED) {
    row.forEach((cell, i) => (cell.sharesY = i > 0 && Boolean(cell.need.yAxis) && cell.need.yAxis === row[i - 1].need.yAxis));
  }
  let [spare, asked] = [left(), sum(row.map(({ need }) => need.width))];
  const squeeze = Math.min(1, spare / asked);
  [...row].sort((a, b) => b.need.width - a.need.width).forEach((cell, i) => {
    cell.frame = Math.max(spare / (row.length - i), squeeze * cell.need.width);
    cell.width = cell.frame + sides(cell);
    spare -= cell.frame;
  });
}

// Rows of cells, with their widths. If the grid `spans`, a wide panel has a row to itself.
export function rowsOf(needs, total, columns, spans) {
  const rows = [];
  for (const need of needs) {
    const [row, cell] = [rows.at(-1), { need, alone: columns === 1 || (spans && need.wide) }];
    if (row?.length < columns && !row[0].alone && !cell.alone) row.push(cell);
    else rows.push([cell]);
  }
  for (const row of rows) shareWidth(row, total);
  // A plot that is left over is no larger than the like ones above it.
  const [[first], last] = [rows[0], rows.at(-1)];
  if (last.length < rows[0].length && last.every(({ need, alone }) => !alone && need.aspect === first.need.aspect)) {
    for (const cell of plotsIn(last)) Object.assign(cell, { frame: first.frame, width: first.frame + sides(cell) });
  }
  return rows;
}

// Gives each plot its height. Each cell has the height of its `words` by now: its title, and its table if
// it is one. All frames shrink by one `scale`, strips twice, until the rows fit the room, but none below its need.
function shareHeight(rows, room, fills) {
  const natural = (cell) => {
    const { aspect, yAxis, wide } = cell.need;
    const filling = wide ? 1.5 * aspect : yAxis ? 1.05 : aspect;
    return Math.min(Math.max(cell.width * (fills ? filling : aspect), aspect < 0.6 ? 12.5 : 16), fills ? Infinity : 27) - ends(cell);
  };
  const plotHeight = (row, scale) => Math.max(0, ...plotsIn(row).map((cell) => ends(cell) + Math.max(scale ** (cell.need.strip ? 2 : 1) * natural(cell), cell.need.height)));
  const rowHeight = (row, scale) => Math.max(...row.map((cell) => cell.words + (cell.need.margins ? plotHeight(row, scale) : 0)));
  const over = (scale) => sum(rows.map((row) => rowHeight(row, scale) + GAP.down)) - GAP.down - room;
  let scale = 1;
  while (scale > 0.05 && over(scale) > Math.max(over(0), 0)) scale -= 0.01;
  for (const row of rows) for (const cell of plotsIn(row)) cell.height = plotHeight(row, scale);
  return { scale, over: Math.max(over(scale), 0) };
}

// The logarithm of the plots' useful areas. To stretch a plot far from its shape adds nothing.
function worth(rows) {
  return sum(plotsIn(rows.flat()).map((cell) => {
    const [{ aspect, wide, strip }, height] = [cell.need, cell.height - ends(cell)];
    const area = Math.min(cell.frame, (1.4 * height) / aspect) * Math.min(height, 1.2 * cell.frame * Math.max(aspect, 0.6));
    return (strip ? 0.5 : wide ? 2 : 1) * Math.log(area);
  }));
}

// The best of these grids for a room. The first is the figure's own, which is kept while it nearly fits.
// Plots that `fill` the room may grow past their usual size.
export function bestGrid(grids, room, fills) {
  const judged = grids.map((rows, i) => {
    const { scale, over } = shareHeight(rows, room, fills);
    const short = sum(rows.flat().map(({ need, frame }) => Math.max(Math.log(need.width / Math.max(frame, 0.1)), 0)));
    const roomy = scale > 0.6 && short + over < 0.001 && rows.flat().every(({ frame }) => frame >= CRAMPED);
    const kept = i === 0 && (roomy && !fills ? 100 : 0.3);
    return { rows, scale, over, short, score: (worth(rows) || 0) + kept - 12 * short - 2 * over };
  });
  return judged.reduce((best, grid) => (grid.score > best.score ? grid : best));
}
