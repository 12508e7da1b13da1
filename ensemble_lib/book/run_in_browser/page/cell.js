// One runnable cell: its editor, its buttons and its output.
import { button, html, setText, reveal } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { markOf } from "../../../display/web/mark.js";
import { isInDoubt, whyInDoubt } from "./editions.js";
import { makeCodeEditor, makeCodeView } from "./editor.js";
import { makeOutputs } from "./outputs.js";
import { cellHost, libraryHost, python } from "./python.js";
import { LANGUAGE, NOT_SAVED, entryFor } from "./storage.js";
import { offerToTry } from "./trying.js";
import { drawVersions, vanishingButton } from "./versions.js";

const OUT_OF_DATE = tr("The code has changed since this output was made. Press Run to renew it.");
const NOT_YOURS = tr("The code has changed from the book's, here or in a cell that this one needs. Press Run to see your own output.");
const CHANGED_ABOVE = tr("Code above this cell has changed since this output was made. Press Run to renew it.");
const OTHER_FILE = tr("The file has changed since this output was made. Press Run to renew it.");
const DOUBT_ABOVE = tr("Code above this cell may be from the other language edition, and so may give another result here.");
const NO_EDITOR = tr("The code editor did not arrive. Check the connection and reload the page; your work is kept.");

export class Cell {
  #editor; // until the real one arrives, a view of the code
  #outputs = null;
  #justReset = false;
  #waits = 0;
  inDoubt = false; // whether its code may be the other edition's, and mean something else here
  pressed = false; // from a press of Run until that run ends
  figures = {}; // the state of each figure in the output, by its number

  // `about` is the cell as book/site/cells.py describes it. `page` has run(cell), markOf(ids) and changed().
  constructor(about, earlier, page) {
    const above = earlier.filter((cell) => about.solution || !cell.solution); // those that run before it
    const inBook = (cells) => markOf(cells.map((cell) => cell.source));
    // What made the output: the cells `ids` whose names it uses, a `mark` of their code, and one of all the code `above`.
    this.shown = { ids: [...about.needs, about.id], mark: inBook([...above.filter(({ id }) => about.needs.includes(id)), about]), above: inBook(above) };
    Object.assign(this, about, { above, page, entry: entryFor(about.id), root: document.getElementById(`cell-${about.id}`) });
    this.root.dataset.cell = this.id;
    this.input = this.root.querySelector(".cell_input");
    this.output = this.root.querySelector(".cell_output") ?? this.root.appendChild(html("div", { class: "cell_output docutils container" }));
    this.status = html("span", { class: "eb-status", role: "status" });
    this.buttons = {
      run: button(tr("Run"), () => page.run(this), { class: "eb-run" }),
      stop: button(tr("Stop"), python.stop, { class: "eb-stop", hidden: "" }),
      reset: button(tr("Reset"), () => this.#reset(), { class: "eb-reset", hidden: "" }),
    };
    this.warning = html("p", { class: "eb-note eb-warning", role: "alert" });
    this.doubt = html("div", { class: "eb-doubt eb-row", hidden: "" }, html("span"), vanishingButton(tr("I have checked it"), () => this.entry.approve()));
    this.doubtAbove = html("p", { class: "eb-doubt", hidden: "" }, DOUBT_ABOVE, " ", html("a", {}, tr("Go to that cell.")));
    this.versions = html("div");
    this.stale = html("p", { class: "eb-note eb-stale-note" });
    this.code = this.input.firstElementChild;
    this.#editor = makeCodeView(this.code, this.source);
    const { run, stop, reset } = this.buttons; // Reset stands apart, so that it never comes to where Stop was
    this.input.append(html("div", { class: "eb-row eb-bar" }, run, stop, reset, this.status), this.warning, this.doubt, this.versions);
    this.output.before(this.doubtAbove, this.stale);
  }

  get text() {
    return this.entry.value.text ?? this.source;
  }

  // Whether a run of a later cell may leave this output as it is.
  get keepsOutput() {
    return (this.solution && !this.#outputs) || (!this.shown.broken && !this.#whyOutOfDate());
  }

  // As display/cells/needs.py takes it.
  forPython(source) {
    return { id: this.id, source, original: this.source, solution: this.solution, skippable: this.skippable };
  }

  // The reader's own code does not wait for the editor, which may never arrive.
  showWork() {
    this.entry.listeners.add(() => {
      this.#showEntry();
      this.page.changed();
    });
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

  // Code that is in doubt stays so when it is changed, and may then hold the words of both editions.
  setText(text) {
    this.#justReset = false;
    this.entry.setText(text === this.source ? undefined : text, this.entry.value.base ?? this.source, { languages: this.inDoubt ? [] : [LANGUAGE] });
  }

  unfold() {
    if (!this.solution) reveal(this.input);
  }

  say(...parts) {
    this.status.replaceChildren(...parts);
  }

  // "running", "done" or "failed"
  setState(state) {
    this.root.dataset.run = state;
    this.#showStop();
  }

  beginOutput(shown, origin) {
    this.#outputs?.close();
    this.#outputs = makeOutputs(this.output, (index, signal) => ({ ...this.#hostFor({ ...origin, index }), signal, alwaysLive: true }));
    [this.shown, this.figures] = [shown, {}];
    this.markIfOutOfDate();
  }

  endOutput(isWhole) {
    this.#outputs.finish();
    this.shown.broken = !isWhole;
  }

  // The host of a figure in the stored output. Only one that the library lacks needs the cell to run.
  hostOfStored(holder) {
    const cells = [...this.above, this].map((cell) => cell.forPython(cell.source));
    const own = this.#hostFor({ cells, token: "book", index: [...this.output.querySelectorAll("[data-pack]")].indexOf(holder) });
    return { ...own, compute: (pack, state) => (pack.inLibrary ? libraryHost : own).compute(pack, state) };
  }

  addOutput(kind, contents) {
    this.#outputs.add(kind, contents);
    if (kind === "verdict") offerToTry(this);
    if (kind === "error" || this.output.querySelector('[data-verdict="fails"]')) this.#editor.numberLines();
  }

  // The code is the same, but the file that it reads is not.
  spoilOutput() {
    this.shown.otherFile = true;
  }

  // Any code above may have changed an object, but most edits do not. So that alone dims nothing.
  markIfOutOfDate() {
    const why = this.output.hasChildNodes() ? this.#whyOutOfDate() : "";
    this.root.toggleAttribute("data-stale", Boolean(why) && why !== CHANGED_ABOVE);
    setText(this.stale, why);
    const doubted = this.#outputs && !this.inDoubt && this.above.find((cell) => cell.inDoubt);
    this.doubtAbove.hidden = !doubted;
    if (doubted) this.doubtAbove.lastChild.href = `#${doubted.root.id}`;
  }

  #whyOutOfDate() {
    const { ids, mark, above, otherFile } = this.shown;
    if (otherFile) return OTHER_FILE;
    if (mark !== this.page.markOf(ids)) return this.#outputs ? OUT_OF_DATE : NOT_YOURS;
    return this.plumbing || above === this.page.markOf(this.above.map((cell) => cell.id)) ? "" : CHANGED_ABOVE;
  }

  #showEntry() {
    this.inDoubt = isInDoubt(this.entry, this.source);
    this.doubt.hidden = !this.inDoubt;
    setText(this.doubt.firstChild, this.inDoubt ? whyInDoubt(this.entry) : "");
    if (this.inDoubt) this.unfold();
    this.#editor.show(this.text);
    this.#justReset &&= this.text === this.source && this.entry.value.earlier.length > 0;
    this.buttons.reset.hidden = this.text === this.source && !this.#justReset;
    setText(this.buttons.reset, this.#justReset ? tr("Undo the reset") : tr("Reset"));
    setText(this.warning, this.entry.unsaved ? NOT_SAVED : "");
    drawVersions(this.versions, this.entry, this.source);
  }

  #reset() {
    if (this.#justReset) return this.setText(this.entry.value.earlier.at(-1));
    this.#justReset = true;
    this.entry.setText(undefined, this.source, { keep: true });
  }

  #hostFor(origin) {
    return cellHost(origin, (work, state) => {
      this.figures[origin.index] = state;
      return this.#offerStopDuring(work);
    });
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
