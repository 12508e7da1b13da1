// Draws a page's figures, in their order. Only the first has its states in the page. The others'
// are fetched once that one works, so that it has the network to itself.
import { html, loadScript } from "../../../display/web/dom.js";
import { mount } from "../../../display/web/figure.js";
import { tr } from "../../../display/web/words.js";

const files = new Map(); // an exercise may show a figure again

// Null if they do not arrive.
function statesOf({ dataset: { pack, from } }) {
  if (from && !files.has(from)) files.set(from, loadScript(from).catch(() => null));
  return files.get(from) ?? pack;
}

export async function drawFigure(holder, host) {
  const states = await statesOf(holder);
  if (states) return mount(holder, states, JSON.parse(holder.dataset.state), host);
  holder.classList.add("ef-holder"); // those after it keep their numbers
  holder.append(html("p", { class: "eb-note eb-warning" }, tr("This figure did not arrive. Check the connection and reload the page; your work is kept.")));
}

// book.css leaves the sections out of the layout until then.
function endOpening() {
  document.querySelector(".eb-opening")?.classList.remove("eb-opening");
  document.dispatchEvent(new Event("ensemble-output"));
}

// `unshown` are holders that a link may yet ask for.
export async function drawFigures([first, ...others], hostOf, unshown) {
  // A cell that has run meanwhile has its own figures.
  const draw = (holder) => holder?.isConnected && drawFigure(holder, hostOf(holder)).catch(reportError);
  if (scrollY || location.hash) endOpening();
  await draw(first);
  [...others, ...unshown].forEach(statesOf);
  await new Promise((resolve) => (document.hidden ? resolve() : requestAnimationFrame(() => setTimeout(resolve))));
  endOpening();
  for (const holder of others) await draw(holder);
}
