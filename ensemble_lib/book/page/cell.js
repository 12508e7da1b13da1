// One runnable cell: its editor, its buttons and its output.
import { button, html, setText } from "../../display/web/dom.js";
import { makeCodeEditor, makeCodeView } from "./editor.js";
import { makeOutputs } from "./outputs.js";
import { cellHost, libraryHost, python } from "./python.js";
import { NOT_SAVED, entryFor } from "./storage.js";
import { offerToTry } from "./trying.js";
import { drawVersions } from "./versions.js";

const OUT_OF_DATE = tr("The code has changed since this output was made. Press Run to renew it.");
const NOT_YOURS = tr("The code has changed from the book's, here or in a cell that this one needs. Press Run to see your own output.");
const NO_EDITOR = tr("The code editor did not arrive. Check the connection and reload the page; your work is kept.");

export class Cell {
  #editor; // until the real one arrives, a view of the code
  #outputs = null;
  #justReset = false;
  #waits = 0;

  // `about` is the cell as book/cells.py describes it. `page` has run(cell), markOf(ids) and changed().
  constructor(about, page) {
    Object.assign(this, about, { page, entry: entryFor(about.id), root: document.getElementById(`cell-${about.id}`) });
    this.root.dataset.cell = this.id;
    this.input = this.root.querySelector(".cell_input");
    this.output = this.root.querySelector(".cell_output") ?? this.root.appendChild(html("div", { class: "cell_output docutils container" }));
    this.status = html("span", { class: "eb-status", role: "status" });
    this.buttons = {
      run: button(tr("Run"), () => page.run(this), { class: "eb-run" }),
      stop: button(tr("Stop"), python.stop, { class: "eb-stop", hidden: "" }),
      reset: button(tr("Reset"), () => this.#reset(), { hidden: "" }),
    };
    this.warning = html("p", { class: "eb-note eb-warning", role: "alert" });
    this.versions = html("div");
    this.stale = html("p", { class: "eb-note eb-stale-note" });
    this.code = this.input.firstElementChild;
    this.#editor = makeCodeView(this.code, this.source);
    this.input.append(html("div", { class: "eb-row eb-bar" }, Object.values(this.buttons), this.status), this.warning, this.versions);
    this.output.before(this.stale);
  }

  get text() {
    return this.entry.value.text ?? this.source;
  }

  // Whether the output was made by the code that this cell, and those that it needs, now hold.
  get isUpToDate() {
    return this.shown.mark === this.page.markOf(this.shown.ids);
  }

  // The reader's own code does not wait for the editor, which may never arrive.
  showWork() {
    this.entry.listeners.add(() => this.#showEntry());
    this.#showEntry();
    if (this.text !== this.source) this.unfold();
  }

  addEditor() {
    const onInput = (text) => text !== this.text && this.setText(text);
    this.#editor = makeCodeEditor(this.code, this.text, { onInput, onRun: () => this.page.run(this) });
    offerToTry(this);
  }

  explainNoEditor() {
    this.warning.before(html("p", { class: "eb-note eb-warning" }, NO_EDITOR));
  }

  setText(text, options) {
    this.#justReset = false;
    this.entry.setText(text === this.source ? undefined : text, this.entry.value.base ?? this.source, options);
  }

  unfold() {
    if (!this.solution) this.input.closest("details")?.setAttribute("open", "");
  }

  say(...parts) {
    this.status.replaceChildren(...parts);
  }

  // "running", "done" or "failed"
  setState(state) {
    if (state !== "running") this.#outputs?.finish();
    this.root.dataset.run = state;
    this.#showStop();
  }

  // Empties the output for a run of the cells `ids`, whose code had this `mark`.
  beginOutput(ids, mark, origin) {
    this.#outputs?.close();
    this.#outputs = makeOutputs(this.output, (index, signal) => ({ ...this.#hostFor({ ...origin, index }), signal, alwaysLive: true }));
    this.shown = { ids, mark };
    this.page.changed();
  }

  // The host of a figure in the stored output. Only one that the library lacks needs the cell to run.
  hostOfStored(holder, above) {
    const cells = above.map(({ id, source, solution }) => ({ id, source, solution }));
    const own = this.#hostFor({ cells, token: "book", index: [...this.output.querySelectorAll("[data-pack]")].indexOf(holder) });
    return { ...own, compute: (pack, state) => (pack.inLibrary ? libraryHost : own).compute(pack, state) };
  }

  addOutput(kind, contents) {
    this.#outputs.add(kind, contents);
    if (kind === "html") offerToTry(this);
    if (kind === "error" || this.output.querySelector('[data-verdict="fails"]')) this.#editor.numberLines();
  }

  // The output is not that of a whole run.
  spoilOutput() {
    this.shown = { ...this.shown, broken: true };
  }

  markIfOutOfDate() {
    const stale = !this.isUpToDate && this.output.hasChildNodes();
    this.root.toggleAttribute("data-stale", stale);
    setText(this.stale, !stale ? "" : this.#outputs ? OUT_OF_DATE : NOT_YOURS);
  }

  #showEntry() {
    this.#editor.show(this.text);
    this.#justReset &&= this.text === this.source && this.entry.value.earlier.length > 0;
    this.buttons.reset.hidden = this.text === this.source && !this.#justReset;
    setText(this.buttons.reset, this.#justReset ? tr("Undo the reset") : tr("Reset"));
    setText(this.warning, this.entry.unsaved ? NOT_SAVED : "");
    drawVersions(this.versions, this.entry, this.source);
    this.page.changed();
  }

  #reset() {
    if (this.#justReset) return this.setText(this.entry.value.earlier.at(-1));
    this.#justReset = true;
    this.entry.setText(undefined, this.source, { keep: true });
  }

  #hostFor(origin) {
    return cellHost(origin, (work) => this.#offerStopDuring(work));
  }

  // A figure calls the reader's own model, which may never return.
  #offerStopDuring(work) {
    const timer = setTimeout(() => this.#showStop(), 1000);
    this.#waits++;
    return work.finally(() => {
      clearTimeout(timer);
      this.#waits--;
      this.#showStop();
    });
  }

  #showStop() {
    const { run, stop } = this.buttons;
    const hide = this.root.dataset.run !== "running" && !this.#waits;
    if (hide && document.activeElement === stop) run.focus({ preventScroll: true });
    stop.hidden = hide;
  }
}
