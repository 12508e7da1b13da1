// Draws what a cell prints and displays. The kinds are listed in display/cells/outputs.py.
import { html } from "../../../display/web/dom.js";
import { mount } from "../../../display/web/figure.js";
import { tr } from "../../../display/web/words.js";

// A carriage return starts its line again.
const overwritten = (text) => text.replaceAll("\r\n", "\n").replace(/[^\n]*\r(?=[^\n\r])/g, "");

// Empties the holder. `hostFor(index, signal)` gives the host of the cell's figure of that number.
export function makeOutputs(holder, hostFor) {
  const closing = new AbortController();
  let bar = null;
  const add = (...children) => holder.appendChild(html("div", { class: "output text_html" }, children));
  const addText = (kind, text) => holder.appendChild(html("pre", { class: "eb-text", "data-kind": kind }, text));
  const write = (kind, text) => {
    const last = holder.lastChild?.dataset.kind === kind ? holder.lastChild : addText(kind, "");
    if (text.includes("\r") || last.lastChild?.data.endsWith("\r")) last.textContent = overwritten(last.textContent + text);
    else last.append(text);
  };
  const painters = {
    stdout: (text) => write("stdout", text),
    stderr: (text) => write("stderr", text),
    text: (text) => addText("text", text),
    error({ help, text }) {
      if (help) holder.append(html("p", { class: "eb-help" }, help));
      addText("error", text);
    },
    note: (text) => holder.append(html("p", { class: "eb-note" }, text)),
    html: (markup) => (add().innerHTML = markup),
    verdict: (markup) => Object.assign(add(), { innerHTML: markup }).classList.add("eb-verdict"),
    figure: ({ index, pack, state }) => mount(add(), pack, state, hostFor(index, closing.signal)),
    progress([done, total]) {
      bar ??= html("progress", { "aria-label": tr("Progress") });
      if (done < total) holder.append(Object.assign(bar, { max: total, value: done }));
      else bar.remove();
    },
  };
  holder.style.minHeight = `${holder.offsetHeight}px`; // so that what is below does not jump up and back
  holder.replaceChildren();
  return {
    add: (kind, contents) => painters[kind](contents),
    finish() {
      bar?.remove();
      holder.style.minHeight = "";
      for (const text of holder.querySelectorAll(".eb-text")) if (!text.textContent.trim()) text.remove();
      document.dispatchEvent(new Event("ensemble-output")); // for book.js, which fits tables to a phone
    },
    close: () => closing.abort(),
  };
}
