// Keeping a figure's state for the next figure that is drawn in its place: when its cell runs again
// and, in the web book, after a reload, Back or the language switch.
import { fieldsOf, stateInLink } from "./links.js";
import { markOf } from "./mark.js";

// Edits belong to the points that they were made on. The last digits depend on the machine.
const markOfPoints = (pack) => markOf((pack.pointSets?.[pack.data].rows ?? []).flat().map((number) => number.toPrecision(6)));

export function makeKeeping(holder, pack, start, host) {
  // A notebook keeps states in the cell's own element, which outlasts its outputs.
  function shelfAndKey() {
    const cell = holder.closest(".cell, .jp-Cell") ?? holder;
    const key = [cell.id, [...cell.querySelectorAll(".ef-holder")].indexOf(holder), pack.name, markOfPoints(pack)].join(" ");
    return [host.visit ?? (cell.ensembleFigures ??= new Map()), key];
  }

  return {
    // The `state` that is kept, and the `link` in the address that the figure last followed.
    read() {
      const [shelf, key] = shelfAndKey();
      const kept = shelf.get(key);
      if (!kept) return {};
      const [then, startThen, startNow] = [kept.fields, kept.start, fieldsOf(pack, start)].map((fields) => new URLSearchParams(fields));
      for (const [name, text] of [...then]) {
        const allowed = ["figure", "data", "seed", "rows", "v"].includes(name)
          || pack.controls.some((control) => control.name === name && control.values.map(String).includes(text));
        if (!allowed) then.delete(name);
      }
      // Code that has just run has its way wherever it asks for something new.
      for (const [name, text] of host.alwaysLive ? startNow : []) if (text !== startThen.get(name)) then.set(name, text);
      try {
        return { state: stateInLink(then, pack, start), link: kept.link };
      } catch {
        return {}; // it was kept by a figure with other data
      }
    },
    write(state, link) {
      if (!holder.isConnected) return;
      const [shelf, key] = shelfAndKey();
      shelf.set(key, { fields: fieldsOf(pack, state), start: fieldsOf(pack, start), link });
    },
  };
}
