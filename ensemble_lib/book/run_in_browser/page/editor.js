// A cell's code editor, from prism-code-editor: a real <textarea> over highlighted text, so that
// phones' keyboards and input methods work in it as they do anywhere.
import { html, loadScript } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { RELEASE } from "./release.js";

let prism = null; // the exports of prism.js

export async function loadEditor(folder) {
  prism = await loadScript(`${folder}bundle.js?v=${RELEASE}`);
  if (!prism) throw new Error("The editor's script is damaged.");
  // An iPhone zooms in on small text when it gets the focus. This stops that, and not pinching.
  if (!CSS.supports("-webkit-touch-callout", "none")) return;
  for (const tag of document.querySelectorAll('meta[name="viewport"]')) tag.content += ", maximum-scale=1";
}

export function codeBlock(code) {
  const block = html("pre", { class: "eb-code", tabindex: 0 }, code);
  if (prism) block.innerHTML = prism.highlightText(code, "python"); // which escapes the text
  return block;
}

// Stands in for an editor. `holder` begins with the book's `source`, as the build coloured it.
export function makeCodeView(holder, source) {
  const coloured = [...holder.childNodes];
  return {
    show: (text) => holder.replaceChildren(...text === source ? coloured : [codeBlock(text)]),
    numberLines() {},
  };
}

export function makeCodeEditor(holder, value, { onInput, onRun }) {
  const commands = prism.editorCommands({ ...prism.defaultKeymap }, []); // brackets are not closed for the reader
  holder.replaceChildren();
  const editor = prism.createEditor(holder, { language: "python", value, tabSize: 4, lineNumbers: false, wordWrap: true }, commands, prism.editHistory());
  const { textarea } = editor;
  textarea.setAttribute("aria-label", tr("Python code"));
  textarea.setAttribute("aria-describedby", "eb-keys");
  textarea.setAttribute("autocorrect", "off");

  // Tab indents only once the reader has begun to edit, so it passes through a page of editors.
  let editing = false;
  for (const type of ["pointerdown", "input"]) textarea.addEventListener(type, ({ isTrusted }) => (editing ||= isTrusted));
  textarea.addEventListener("blur", () => (editing = false));
  editor.container.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, isComposing, keyCode } = event;
    if (isComposing || keyCode === 229) return event.stopPropagation(); // the input method's key
    if (key === "Escape" || (key === "Tab" && !editing)) {
      editing = false;
      event.stopPropagation();
    } else if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      onRun();
    } else if (!["Shift", "Control", "Alt", "Meta"].includes(key)) editing = true;
  }, { capture: true });
  editor.on("update", (text) => onInput(text));

  return {
    // As one step of the undo history, and without bringing up a phone's keyboard.
    show(text) {
      if (text === textarea.value) return;
      textarea.dispatchEvent(new InputEvent("beforeinput", { inputType: "insertReplacementText" }));
      textarea.value = text;
      textarea.dispatchEvent(new InputEvent("input"));
    },
    numberLines: () => editor.setOptions({ lineNumbers: true }),
  };
}
