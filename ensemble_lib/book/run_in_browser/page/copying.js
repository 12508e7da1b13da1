// A button that copies a text, shows it, and says whether the browser took it.
import { button, html, setText } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { onStorageChange } from "./storage.js";

const LONGEST_MESSAGE = 2000; // characters
const PACKING_TIME = 300; // milliseconds

// Plain http has no navigator.clipboard, and an app's browser may refuse it.
async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    getSelection().selectAllChildren(element);
    return document.execCommand("copy");
  }
}

// `make` gives the `text` and a `remark`, or a promise of them. A remark alone says why there is no text.
export function makeCopier(label, make, attributes = {}) {
  const shown = html("p", { class: "eb-copied", tabindex: 0, translate: "no", hidden: "", ...attributes });
  const status = html("p", { class: "eb-status", "aria-live": "polite" });
  function show(text, ...words) {
    shown.hidden = !text;
    setText(shown, text);
    setText(status, words.filter(Boolean).join(" "));
  }
  async function press() {
    const made = make();
    // WebKit copies only during a press. That lasts into a short timer, but not into other waits.
    if (made.then) await new Promise((resolve) => setTimeout(resolve, PACKING_TIME));
    const { text = "", remark } = await made;
    show(text, remark);
    if (!text) return;
    const outcome = await copy(shown) ? tr("The text is copied.") : tr("This browser did not copy the text. Select all of it below, and copy it yourself.");
    if (!shown.hidden) show(text, outcome, remark, text.length > LONGEST_MESSAGE && tr("It may be too long for one chat message."));
  }
  onStorageChange(() => show("")); // or a text would be sent without the latest changes
  return [html("div", { class: "eb-row" }, button(label, press, { class: "eb-run" })), status, shown];
}
