// Deals one kind of problem. It shows the reader's latest attempt, whichever page or tab made it.
import { button, html } from "../../../../display/web/dom.js";
import { tr } from "../../../../display/web/words.js";
import { attemptsAt, newId, toDeal, untouched } from "./attempts.js";
import { loadProblem } from "./dealing.js";
import { change, follow, makeWarning } from "./memory.js";
import { fill } from "./parts.js";
import { makeWorking } from "./working.js";

export function makeDesk(name, count) {
  const paper = html("div");
  const latest = () => attemptsAt(name).findLast(({ exam, number }) => !exam && number >= 1 && number <= count);
  let [number, update] = [null, null];

  async function deal() {
    const dealt = number;
    const problem = await loadProblem(name, dealt);
    // Nothing is stored until the reader acts. A later release may have other numbers in this variant.
    const own = () => [latest()].find((one) => one?.number === dealt && one.mark === problem.mark);
    const alter = (changesTo) => change(own()?.id ?? newId(name), (attempt = untouched(dealt, problem.mark), time) => {
      const changes = changesTo(attempt, time);
      return changes && { ...attempt, ...changes };
    });
    const { parts, show } = makeWorking(problem, alter);
    if (dealt !== number) return [];
    (update = () => show(own() ?? untouched()))();
    return [count > 1 && html("p", { class: "eb-number" }, tr("Variant {number} of {count}", { number, count })), parts];
  }

  async function another() {
    const [next] = [...toDeal(name, count).filter((one) => one !== number), 1];
    try {
      const { mark } = await loadProblem(name, next);
      if (!latest() && count > 1) change(newId(name), () => untouched(number, "")); // it has been seen
      change(newId(name), () => untouched(next, mark));
    } catch (error) {
      return alert(error.message);
    }
    root.focus({ preventScroll: true });
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView({ behavior: "instant" });
  }

  const root = html("div", { class: "eb-desk", tabindex: -1 }, paper, makeWarning(),
    html("div", { class: "eb-row" }, button(count > 1 ? tr("Another one") : tr("Start again"), another), html("a", { href: "practice.html#where-you-stand" }, tr("Where you stand"))));
  follow(() => {
    const wanted = latest()?.number ?? toDeal(name, count)[0];
    if (wanted === number) return update?.();
    [number, update] = [wanted, null];
    fill(paper, deal);
  });
  // For the list of mistakes: numbers on which the reader has not yet slipped or finished.
  const dealNew = () => [latest()].some((one) => one?.missed || one?.done) && another();
  return { root, dealNew };
}
