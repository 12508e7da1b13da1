// Tells the service worker what this page has loaded, and works the button that keeps the whole book.
import { button, html, setText } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";
import { askForReload } from "../../run_in_browser/page/release.js";
import { whenLoaded } from "./loaded.js";

const meta = (name) => document.querySelector(`meta[name="ensemble-${name}"]`)?.content;
const SCRIPT = new URL(`${meta("root")}service-worker.js`, location.href).href;

// The page's controller may be that of another book, in a folder above this one.
async function worker() {
  const { controller } = navigator.serviceWorker;
  if (controller?.scriptURL === SCRIPT) return controller;
  const { active, waiting, installing } = await navigator.serviceWorker.register(SCRIPT);
  return active ?? waiting ?? installing;
}

// The answer is the state of the whole book: see `status` in ../service-worker.js.
async function tell(message) {
  const { port1, port2 } = new MessageChannel();
  (await worker()).postMessage(message, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, 20_000, { wanted: true, ended: true }); // the browser has ended the worker
  });
}

function wordsFor({ kept, outdated, done, ended, failure }) {
  if (!ended && (!kept || outdated)) {
    return [tr("Keeping the book… {percent}%", { percent: Math.floor(100 * done) }), tr("Leave a page of the book open until all of it has arrived.")];
  }
  if (kept) {
    return [tr("The book is kept offline"), outdated
      ? tr("An update has not all arrived. Until it has, the earlier book is shown when there is no network.")
      : tr("The whole book is kept in this browser, and works with no network. It is updated when you next visit it online.")];
  }
  return [tr("Keeping failed. Try again"), failure === "QuotaExceededError"
    ? tr("The book could not be kept, because the browser has too little space. Free some space and try again.")
    : tr("The book could not be kept, because some files did not arrive. Check the connection and try again.")];
}

// Returns the function that shows a state.
function workButton(box) {
  const main = box.firstChild;
  const [offer, sentence] = [main.textContent, html("p", { role: "status" })];
  let [state, timer] = [{}, null];
  const close = () => {
    note.hidden = true;
    main.focus();
  };
  const remove = button(tr("Remove the copy"), () => ask({ whole: false }).then(close));
  const note = html("div", { hidden: "" }, sentence, button(tr("Close"), close), remove);
  box.append(note);

  function show(now) {
    state = now;
    const [label, words] = state.wanted ? wordsFor(state) : [offer, ""];
    setText(main, label);
    setText(sentence, words);
    main.style.setProperty("--done", `${state.kept && !state.outdated ? 100 : 100 * (state.done ?? 0)}%`);
    remove.hidden = !state.wanted;
    clearTimeout(timer);
    if (state.wanted && !state.ended) timer = setTimeout(ask, 500, {});
  }
  const ask = (message) => tell(message).then(show, (error) => {
    show({});
    setText(sentence, error.name === "TypeError" && navigator.serviceWorker
      ? wordsFor({ ended: true })[1]
      : tr("This browser cannot keep the book. That needs an https address, and may not work in a private window or inside another app. Ask your teacher for the book as a zip file."));
  });

  main.addEventListener("click", () => {
    note.hidden = false;
    if (state.wanted && (!state.ended || (state.kept && !state.outdated))) return;
    show({ wanted: true, done: 0 });
    clearTimeout(timer);
    ask({ whole: true }).then(() => state.wanted && navigator.storage?.persist?.());
  });
  return show;
}

function start() {
  const box = document.querySelector(".eb-keep");
  if (location.protocol === "file:") return box && Object.assign(box.firstChild, { disabled: true, textContent: tr("This copy needs no network") });
  const show = box ? workButton(box) : () => {};
  const release = meta("site")?.split(" ")[0];
  if (!release || !navigator.serviceWorker) return;
  const address = location.href; // as it was fetched
  const report = (entries, isNew) => tell({ release, loaded: [address, ...entries.map(({ name }) => name)], isNew });
  const reportAll = () => report(performance.getEntriesByType("resource"), true).then(show, () => {});
  whenLoaded(() => {
    reportAll();
    new PerformanceObserver((seen) => report(seen.getEntries()).catch(() => {})).observe({ type: "resource" });
  });
  // This page has asked for a file that the site no longer has.
  navigator.serviceWorker.addEventListener("message", ({ data }) => data === "updated" && !document.querySelector(".eb-reload") && askForReload());
  addEventListener("online", reportAll);
  addEventListener("pageshow", ({ persisted }) => persisted && reportAll());
}

start();
