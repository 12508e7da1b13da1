// In a notebook, VS Code takes a link that starts with # for a heading's, and strips its punctuation:
// "figure=votes&error=0.3&v=1" becomes "figurevoteserror03v1". The figure's own choices tell what it was.
const bare = (text) => text.toLowerCase().replace(/[^a-z0-9-]/g, "");

// The fields that a link had before that. Any other text, or one with two readings, stays as it is.
export function restoredFields(text, pack) {
  if (text.includes("=")) return text;
  const choices = [
    ...pack.controls.flatMap(({ name, values }) => values.map((value) => [name, value])),
    ...Object.keys(pack.pointSets ?? {}).map((name) => ["data", name]),
  ];
  const readings = (rest, fields) => fields.flatMap((field) => {
    const word = bare(field.join(""));
    if (!rest.startsWith(word)) return [];
    const after = rest.slice(word.length);
    return (after === "v1" ? [[["v", "1"]]] : readings(after, choices)).map((others) => [field, ...others]);
  });
  const found = readings(bare(text), [["figure", pack.name]]);
  return found.length === 1 ? String(new URLSearchParams(found[0])) : text;
}
