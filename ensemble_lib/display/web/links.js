// A figure's state in the page's address, after the #. The format is in docs/links.md.
// The version comes last, so that a link which was cut short is known to be damaged.
import { tr } from "./words.js";

const LINK_VERSION = "1";

export function fieldsOf(pack, state) {
  const fields = new URLSearchParams({ figure: pack.name, ...state.values });
  if (state.data !== pack.data) fields.set("data", state.data);
  if (state.seed !== pack.seed) fields.set("seed", state.seed);
  if (state.rows) fields.set("rows", state.rows.map((row) => row.join("_")).join("*"));
  fields.set("v", LINK_VERSION);
  return String(fields);
}

export const linkTo = (pack, state) => `${location.href.split("#")[0]}#${fieldsOf(pack, state)}`;

function demand(condition) {
  if (!condition) throw new Error(tr("This link is damaged, or is for another edition of the book, so its state cannot be shown."));
}

function readRows(text, points, most) {
  const rows = text ? text.split("*").map((row) => row.split("_").map((cell) => (cell ? Number(cell) : NaN))) : [];
  const inside = (value, [low, high]) => value >= low && value <= high;
  const valid = (row) => row.length === 4 && points.limits.every((limits, i) => inside(row[i], limits))
    && row[2] in points.classes && Number.isInteger(row[3]) && inside(row[3], [1, 1e6]);
  demand(rows.length <= most && rows.every(valid) && new Set(rows.map((row) => row[3])).size === rows.length);
  demand(!points.fixed || rows.map((row) => row.slice(2)).join() === points.rows.map((row) => row.slice(2)).join());
  return rows;
}

// The state that a link's fields ask of this figure, or null if it names another. Throws if damaged.
export function stateInLink(fields, pack, start) {
  const { figure, v, data = pack.data, seed = String(pack.seed), rows, ...chosen } =
    Object.fromEntries(new URLSearchParams(fields));
  if (figure !== pack.name) return null;
  // A link in a message may have taken the sentence's punctuation with it.
  demand(v?.replace(/\p{P}+$/u, "") === LINK_VERSION && /^\d{1,6}$/.test(seed));
  demand(data === pack.data || Object.hasOwn(pack.pointSets ?? {}, data));
  demand(rows === undefined || pack.pointSets);
  const values = { ...start.values };
  for (const [name, text] of Object.entries(chosen)) {
    const value = pack.controls.find((control) => control.name === name)?.values.find((one) => String(one) === text);
    demand(value !== undefined);
    values[name] = value;
  }
  return { values, data, seed: Number(seed), rows: rows === undefined ? null : readRows(rows, pack.pointSets[data], pack.maxPoints) };
}
