// Running a cell: what Python is asked, and what each cell shows of its news.
import { html } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { markOf } from "../../../display/web/mark.js";
import { python } from "./python.js";

const LONG_RUN = 10; // seconds with no progress, after which the reader is told of endless loops

// `onEnd` gets each cell whose output has been renewed.
export async function runCell(last, onEnd) {
  if (last.pressed) return last.say(tr("This cell is still running. Press Stop to end it."));
  const cells = [...last.above, last];
  const kept = last.above.filter((cell) => cell.keepsOutput);
  const asked = cells.map((cell) => ({ ...cell.forPython(cell.text), figures: kept.includes(cell) ? cell.figures : {} }));
  const sourceOf = (cell) => asked[cells.indexOf(cell)].source;
  const edited = new Map(cells.map((cell) => [cell.id, cell.entry.value.text]));
  const token = Math.random().toString(36);
  let [plan, now, failed] = [[], null, null]; // `now` is the cell that is running, and `failed` an earlier one
  const sayOf = (cell, text) => last.say(text, " ", html("a", { href: `#${cell.root.id}` }, tr("Go to that cell.")));

  const renew = () => {
    const { cell, ids } = now;
    const [mark, above] = [cells.filter((one) => ids.includes(one.id)), cell.above].map((some) => markOf(some.map(sourceOf)));
    now.renewed = true;
    cell.say();
    cell.setState("running");
    cell.beginOutput({ ids, mark, above, edits: markOf(ids.map((id) => edited.get(id))) }, { cells: asked.slice(0, cells.indexOf(cell) + 1), token });
  };
  const wait = () => {
    const { cell } = now;
    clearTimeout(now.timer);
    now.timer = setTimeout(() => cell === last ? last.say(tr("This is still running. If a loop never ends, press Stop: your code is kept."))
      : sayOf(cell, tr("An earlier cell is still running. If a loop in it never ends, press Stop: your code is kept.")), 1000 * LONG_RUN);
  };
  const end = (succeeded) => {
    const { cell, renewed, timer } = now;
    clearTimeout(timer);
    if (renewed) {
      cell.endOutput(succeeded);
      if (cell === last || !cell.pressed) cell.setState(succeeded ? "done" : "failed");
      onEnd(cell);
    }
    if (cell !== last && !succeeded) {
      (failed = cell).unfold();
      sayOf(cell, tr("This cell needs an earlier one, which did not finish."));
    } else if (cell === last && failed) sayOf(failed, tr("An earlier cell ended in an error, and this one ran after it."));
    else if (cell === last) last.say();
    now = null;
  };
  const onNews = ([id, kind, contents]) => {
    if (kind === "plan") plan = contents;
    else if (kind === "start") {
      now = { cell: cells.find((cell) => cell.id === id), ids: [...contents, id] };
      wait();
      if (!kept.includes(now.cell)) renew();
      last.say(id === last.id ? tr("Running…") : tr("Running the earlier cells: {done} of {count}…", { done: plan.indexOf(id) + 1, count: plan.length - 1 }));
    } else if (kind === "end") end(contents);
    else if (kind === "too deep") {
      const place = id === now.cell.id ? tr("Line {line}:", { line: contents }) : tr("Line {line} of an earlier cell:", { line: contents });
      const code = asked.find((one) => one.id === id).source.split("\n")[contents - 1].trim();
      const help = tr("A function calls itself too many times, so check when it stops.");
      onNews([id, "error", { help, text: `${place}\n    ${code}\nRecursionError: maximum recursion depth exceeded` }]);
    } else {
      if (kind === "progress") wait();
      if (kind === "error" && !now.renewed) renew();
      if (now.renewed) now.cell.addOutput(kind, contents);
    }
  };

  last.pressed = true;
  last.setState("running");
  try {
    await python.start((text) => last.say(text));
    last.say(tr("Waiting for the code that is already running…"));
    await python.ask("run", { cells: asked, token, up_to_date: kept.map((cell) => cell.id) }, { onNews, onProgress: (text) => last.say(text) });
  } catch (error) {
    const interrupted = now?.cell;
    if (now) end(false);
    if (interrupted && interrupted !== last) last.status.prepend(`${error.message} `);
    else last.say(error.message);
  }
  last.pressed = false;
  if (last.root.dataset.run === "running") last.setState("failed");
}
