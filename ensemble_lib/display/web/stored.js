// The scenes that pack.py computed ahead. A figure with very many states has only one, in which any
// value may be a `table` with an entry for each combination of the controls that it goes `by`.
const EVERY_STATE = "*"; // as in kit/factored.py
const SAMPLE = 64;

function lookUp(value, controls, places) {
  if (value?.by) return value.table[value.by.reduce((entry, i) => entry * controls[i].values.length + places[i], 0)];
  if (!value || typeof value !== "object") return value;
  const inner = (part) => lookUp(part, controls, places);
  return Array.isArray(value) ? value.map(inner) : Object.fromEntries(Object.entries(value).map(([key, part]) => [key, inner(part)]));
}

const withMarks = (pack, scene) =>
  ({ ...scene, panels: scene.panels.map((panel) => ({ ...panel, marks: panel.marks.map((index) => pack.marks[index]) })) });

const fromTables = (pack, places) => lookUp(withMarks(pack, pack.scenes[EVERY_STATE]), pack.controls, places);

export function storedScene(pack, state) {
  if (state.rows || state.seed !== pack.seed) return null;
  const places = pack.controls.map((control) => control.values.indexOf(state.values[control.name]));
  if (pack.scenes[EVERY_STATE]) return fromTables(pack, places);
  // A player's first control is its step. One that is past the end of the run shows the last.
  const steps = pack.scenes[[state.data, 0, ...places.slice(1)]]?.step?.count;
  if (steps) places[0] = Math.min(places[0], steps - 1);
  const scene = pack.scenes[[state.data, ...places]];
  return scene && withMarks(pack, scene);
}

// All of them or, if they are too many to list, a sample in which the controls turn at different rates.
export function storedScenes(pack) {
  if (!pack.scenes[EVERY_STATE]) return Object.values(pack.scenes).map((scene) => withMarks(pack, scene));
  return Array.from({ length: SAMPLE }, (_, k) =>
    fromTables(pack, pack.controls.map(({ values }, i) => (k + i * Math.floor(k / Math.sqrt(SAMPLE))) % values.length)));
}
