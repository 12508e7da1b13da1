// Putting a figure in the state that a link names, or that was kept for it.
import { reveal } from "./dom.js";
import { makeKeeping } from "./keeping.js";
import { fieldsOf, stateInLink } from "./links.js";
import { restoredFields } from "./slugs.js";
import { tr } from "./words.js";

// The figure has its pack, holder, root and start, and state(), isStored(state), goLive(), set(state),
// offerUndo(state), say(text), block(text) and bringTo(link).
export function followLinks(figure, host) {
  const { pack, root, start } = figure;
  const { signal } = host;
  const keeping = makeKeeping(figure.holder, pack, start, host);
  const page = () => root.closest(".jp-Notebook") ?? document;
  const isNamedBy = (fields) => new URLSearchParams(fields).get("figure") === pack.name;
  const isFirst = () => page().querySelector(`[data-figure="${CSS.escape(pack.name)}"]`) === root;
  let awaited = null; // a state that needs Python. Until that has started, it is the one to keep.
  let followed = null; // the link in the address that the figure last took

  const keep = () => keeping.write(awaited ?? figure.state(), followed);
  function takeAwaited() {
    const state = awaited;
    awaited = null;
    if (state) figure.set(state);
  }

  // A state that is still to come, or cannot come, never looks like the one on show.
  function take(state, edit = false) {
    if (awaited) figure.offerUndo(awaited);
    awaited = state;
    if (figure.isStored(state) && !edit) return takeAwaited();
    keep();
    figure.block(tr("This state needs Python, which is starting."));
    return figure.goLive().catch((error) => awaited && figure.block(error.message));
  }

  function open(fields) {
    try {
      take(stateInLink(fields, pack, start));
    } catch (error) {
      figure.block(error.message);
    }
  }

  // Edited points come back with the toolbar, whose Reset gives the book's.
  async function resume({ state }) {
    if (!state) return;
    if (fieldsOf(pack, state) === fieldsOf(pack, awaited ?? figure.state())) return keep();
    await take(state, Boolean(state.rows));
    if (host.alwaysLive) figure.say(tr("The figure has kept the changes that you made to it."));
  }

  document.addEventListener("click", (event) => {
    const link = event.composedPath()[0].closest?.('a[href*="#figure"]'); // VS Code has text in shadow roots
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || !isFirst() || !page().contains(event.target)) return;
    const [path, written] = link.getAttribute("href").split("#");
    const fields = restoredFields(written, pack);
    if ((path && link.pathname !== location.pathname) || !isNamedBy(fields)) return;
    if (fields !== written) {
      root.id = written; // VS Code then scrolls to it, which a script cannot do there
      return open(fields);
    }
    event.preventDefault();
    event.stopPropagation();
    const { top } = link.getBoundingClientRect();
    reveal(root); // a fold that opens above the phrase must not move it
    scrollBy({ top: link.getBoundingClientRect().top - top, behavior: "instant" });
    open(fields);
    if (host.links) figure.bringTo(link);
    else root.scrollIntoView({ block: "nearest" });
  }, { capture: true, signal });

  // Back or a reload may bring a link that the reader has since moved on from.
  function followAddress() {
    if (!isNamedBy(location.hash.slice(1)) || !isFirst() || !(host.visit.isNew || location.hash !== followed)) return;
    followed = location.hash;
    reveal(root);
    open(followed.slice(1));
    root.scrollIntoView({ behavior: "instant" });
  }

  function arrive() {
    if (!host.links && !host.alwaysLive) return keep(); // a saved copy hands its state to the next run
    const kept = keeping.read();
    followed = kept.link;
    resume(kept);
    if (!host.links) return;
    addEventListener("hashchange", followAddress, { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && root.isConnected && resume(keeping.read()), { signal });
    if (!host.alwaysLive) followAddress(); // a cell's code outranks the address
  }

  return { arrive, keep, takeAwaited, startAgain: () => take(start) };
}
