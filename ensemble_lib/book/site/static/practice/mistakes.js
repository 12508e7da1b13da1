// The list of what the reader has missed. Each thing is dealt again, until they get it right.
import { button, html, setText } from "../../../../display/web/dom.js";
import { tr } from "../../../../display/web/words.js";
import { isAnswered, nameOf } from "./attempts.js";
import { loadProblem, loadQuestion, shuffled } from "./dealing.js";
import { makeDesk } from "./desk.js";
import { mark } from "./marking.js";
import { change, follow, recall } from "./memory.js";
import { fill, words } from "./parts.js";
import { onReturn, problemsOf, questionsOf, stepsOf } from "./progress.js";
import { makeQuestion, ownHtml } from "./question.js";

// For each step that went wrong, its slips. Each is listed once, in the words of its latest miss.
// In an exam one mistake spoils the steps after it, so of those only the slips are listed.
async function drawFaults(misses) {
  const lines = new Map();
  const add = (key, ...line) => lines.has(key) || lines.set(key, html("li", {}, line));
  for (const attempt of misses) {
    const { id, number, mark: marked, wrong, hinted, slips, exam } = attempt;
    const problem = await loadProblem(nameOf(id), number);
    (problem.mark === marked ? problem.steps : []).forEach((step, place) => {
      const marksFor = ([key, text]) => step.blanks.filter((blank) => blank.key === key).map((blank) => mark(blank, text, problem.rules));
      const named = Object.values(slips).flatMap(marksFor).filter(({ slip }) => slip);
      named.forEach(({ slip, told }) => add(slip, words(step.messages[told])));
      if (named.length || ![...wrong, ...hinted].includes(place) || (exam && place > Math.min(...wrong))) return;
      const fault = !wrong.includes(place) ? tr("Needed help:") : exam && !isAnswered(attempt, step) ? tr("Not answered:") : tr("Not right:");
      add(place, html("i", {}, fault), " ", words(step.ask));
    });
  }
  return html("ul", {}, [...lines.values()]);
}

function makeProblemItem({ kind }) {
  const faults = html("div");
  const again = html("div", { class: "eb-row" }, button(tr("Try it with new numbers"), () => {
    const desk = makeDesk(kind.name, kind.count);
    again.replaceWith(desk.root);
    desk.root.focus({ preventScroll: true });
    desk.dealNew();
  }, { class: "eb-run" }));
  let drawn;
  function show({ misses }) {
    const times = misses.map(({ missed }) => missed).join();
    if (misses.length && times !== drawn) fill(faults, () => drawFaults(misses));
    drawn = times;
  }
  return { title: html("a", { href: `#problem-${kind.name}` }, kind.titles[kind.name]), parts: [faults, again], show };
}

function makeQuestionItem({ id, page }) {
  const holder = html("div");
  const again = html("div", { class: "eb-row" }, button(tr("Ask me again"), () => fill(holder, ask), { class: "eb-run" }));
  let [order, isAsked] = [undefined, false];
  async function ask() {
    const question = await loadQuestion(id);
    const before = order ?? [...question.choices.keys()];
    do order = shuffled(before); while (before.length > 1 && order.join() === before.join());
    const { root, show } = makeQuestion(question, order, (choice) => {
      if (!isAsked) return;
      isAsked = false;
      show(choice, [choice]);
      change(id, () => ({ right: question.choices[choice].right, choice }));
    });
    again.hidden = isAsked = true;
    return root;
  }
  fill(holder, async () => {
    const { text, choices } = await loadQuestion(id);
    const chosen = choices[recall(id)?.choice];
    return [ownHtml("div", text), chosen && html("p", {}, html("i", {}, tr("You chose:")), " ", ownHtml("span", chosen.text))];
  });
  const show = ({ state }) => (again.hidden = isAsked || state === "right");
  return { title: html("a", { href: `${page.name}.html#check-your-understanding` }, page.title), parts: [holder, again], show };
}

const makeStepItem = ({ page, cell, number }) => ({
  title: html("a", { href: `${page.name}.html#cell-${cell}` }, page.title),
  parts: html("p", {}, tr("Step {number}. {state}", { number, state: tr("This step fails.") })),
});

export function makeMistakes(sections) {
  const [list, count, items] = [html("div"), html("p", { role: "status" }), new Map()];
  const groups = sections.map(({ title }) => list.appendChild(html("div", {}, html("p", { class: "eb-group" }, title))));

  // A mistake that is put right stays for this visit, so that it does not vanish under the reader's hand.
  function place(group, thing, make) {
    const key = thing.id ?? thing.kind.name;
    if (thing.state === "missed" && !items.has(key)) {
      const [item, mended] = [make(thing), html("b", { "data-mark": "right" })];
      items.set(key, { ...item, mended, root: group.appendChild(html("div", { class: "eb-mistake" }, html("p", {}, html("b", {}, item.title), " ", mended), item.parts)) });
    }
    if (!items.has(key)) return false;
    const { root, mended, show } = items.get(key);
    setText(mended, thing.state === "right" ? `✓ ${tr("Put right")}` : "");
    show?.(thing);
    if (thing.state === "open" && items.delete(key)) root.remove();
    return thing.state === "missed";
  }

  function draw() {
    const missed = sections.flatMap((section, i) => {
      const found = [[problemsOf, makeProblemItem], [questionsOf, makeQuestionItem], [stepsOf, makeStepItem]]
        .flatMap(([thingsOf, make]) => thingsOf(section).filter((thing) => place(groups[i], thing, make)));
      groups[i].hidden = groups[i].children.length === 1;
      return found;
    });
    setText(count, missed.length ? tr("Still to put right: {count}.", { count: missed.length }) : tr("There is nothing to put right."));
  }
  follow(draw);
  onReturn(draw);
  return html("div", { class: "eb-mistakes" }, html("h3", {}, tr("My mistakes")), count, list);
}
