/* global DOCUMENTATION_OPTIONS */
// What a tab keeps of a page, for a reload, Back and the other edition. The history's entry has the
// reader's `place` and the `figures`. The figures are also in sessionStorage, which all entries share.

// language.js brings the entry from the other edition, after the #.
if (location.hash.startsWith("#at=")) {
  const { at, visit } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const address = at ? `#${at}` : location.pathname + location.search;
  try {
    history.replaceState(JSON.parse(visit), "", address);
  } catch {
    history.replaceState(null, "", address);
  }
}

export const visit = (() => {
  const root = new URL(document.querySelector('meta[name="ensemble-root"]').content, location.href).pathname;
  const prefix = `ensemble-visit|${root}|${DOCUMENTATION_OPTIONS.pagename}|`;
  const figures = { ...history.state?.figures };
  let [timer, entry] = [null, history.state?.entry]; // `entry` names what was last written to the history

  // Where the storage is blocked or full, the history's entry serves alone.
  function read(key) {
    try {
      return JSON.parse(sessionStorage.getItem(prefix + key));
    } catch {
      return null;
    }
  }
  function write(key, value) {
    try {
      sessionStorage.setItem(prefix + key, JSON.stringify(value));
    } catch {
      // See above.
    }
  }

  // The history cannot be written as the page closes, so the very last place is in the storage.
  addEventListener("pagehide", () => write("left", { entry, place: visit.place() }));
  const left = read("left");

  const visit = {
    // Whether the reader has just come by a link, and not by a reload, Back or Forward.
    isNew: !history.state,
    arrivedAt: entry && left?.entry === entry ? left.place : history.state?.place,
    place: () => null,
    save() {
      clearTimeout(timer);
      const state = { entry, place: visit.place(), figures };
      if (JSON.stringify(state) !== JSON.stringify(history.state)) history.replaceState({ ...state, entry: (entry = Math.random()) }, "");
    },
    saveSoon() {
      clearTimeout(timer); // browsers limit how often the history may be written
      timer = setTimeout(visit.save, 200);
    },
    get(key) {
      const shared = read(key);
      if (shared && !(figures[key]?.time > shared.time)) figures[key] = shared;
      return figures[key];
    },
    set(key, kept) {
      write(key, (figures[key] = { ...kept, time: Date.now() }));
      visit.saveSoon();
    },
  };

  addEventListener("popstate", ({ state }) => {
    [visit.isNew, entry] = [!state, state?.entry];
    visit.saveSoon();
  });
  addEventListener("click", ({ target }) => target.closest?.("a[href]") && visit.save(), { capture: true });
  return visit;
})();
