// The mock exam: every step at once, a clock, and no help until it is handed in.
import { button, html, renew, setText } from "../../../../display/web/dom.js";
import { tr } from "../../../../display/web/words.js";
import { isAnswered } from "./attempts.js";
import { change, follow, makeWarning, recall } from "./memory.js";
import { drawParts, fill } from "./parts.js";
import { makeQuestion } from "./question.js";
import { MINUTES, abandon, handIn, loadExam, setExam } from "./setting.js";
import { makeStep } from "./step.js";

const asClock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function timeOf({ started, handed }) {
  const used = Math.max(0, Math.floor(((handed ?? Date.now()) - started) / 1000));
  if (handed) return tr("Time taken: {time}", { time: asClock(used) });
  return used < 60 * MINUTES ? tr("Time left: {time}", { time: asClock(60 * MINUTES - used) }) : tr("The time is up. Hand in when you are ready.");
}

function makeProblem({ id, kind, problem }, number) {
  const onType = (key, text) => change(id, (attempt) => attempt && !attempt.done && { typed: { ...attempt.typed, [key]: text } });
  const steps = problem.steps.map((_, place) => {
    const follows = html("p", { class: "eb-hint" }, tr("An earlier step is wrong, so this mistake may follow from it."));
    const onEnd = () => steps[place + 1]?.root.querySelector("input, select").focus();
    return { follows, ...makeStep(problem, place, { onType, onEnd, more: follows }) };
  });
  function show() {
    const attempt = recall(id);
    const isWrong = (place) => attempt.wrong.includes(place) && isAnswered(attempt, problem.steps[place]);
    for (const [place, step] of attempt ? steps.entries() : []) {
      step.show(attempt, Boolean(attempt.done));
      const isExplained = step.root.querySelector("[data-slip]");
      step.follows.hidden = isExplained || !(isWrong(place) && attempt.wrong.some((one) => one < place && isWrong(one)));
    }
    return steps.map((_, place) => !attempt?.wrong.includes(place));
  }
  const title = tr("Problem {number}: {title} ({minutes} min)", { number, title: kind.titles[kind.name], minutes: kind.minutes });
  return { root: html("div", {}, html("h3", {}, title), drawParts(problem.statement), steps.map(({ root }) => root)), show };
}

function drawScore({ kind }, steps) {
  const counts = { title: kind.titles[kind.name], right: steps.filter(Boolean).length, count: steps.length, first: steps.indexOf(false) + 1 };
  return html("li", {}, counts.first
    ? tr("{title}: {right} of {count} steps are right. The first that is not is step {first}.", counts)
    : tr("{title}: every step is right.", counts));
}

function askToHandIn({ problems, questions }) {
  const steps = problems.flatMap(({ id, problem }) => problem.steps.filter((step) => recall(id) && !isAnswered(recall(id), step)));
  const count = steps.length + questions.filter(({ id }) => recall("exam").chosen[id] === undefined).length;
  return count
    ? tr("Steps and questions that have no answer: {count}. Hand in the exam? Your answers cannot be changed after that.", { count })
    : tr("Hand in the exam? Your answers cannot be changed after that.");
}

function makeConcept({ id, question }) {
  const right = question.choices.findIndex((choice) => choice.right);
  const choose = (choice) => change("exam", (exam) => exam && !exam.handed && { chosen: { ...exam.chosen, [id]: choice } });
  const { root, show } = makeQuestion(question, [...question.choices.keys()], choose);
  return { root, show({ chosen, handed }) {
    show(chosen[id], handed ? [chosen[id], right] : []);
    return chosen[id] === right;
  } };
}

function makeStart(sections) {
  const [beyond, status] = [html("input", { type: "checkbox" }), html("p", { role: "status", class: "eb-status" })];
  const start = button(tr("Start a new mock exam"), async () => {
    start.disabled = true;
    await setExam(sections.filter((section) => beyond.checked || !section.beyond)).then(() => setText(status, ""), (error) => setText(status, error.message));
    start.disabled = false;
  }, { class: "eb-run" });
  return html("div", { class: "eb-box" }, html("label", {}, beyond, " ", tr("Include what goes beyond the textbook")), html("div", { class: "eb-row" }, start), status);
}

export function makeExam(sections) {
  const [start, paper, clock] = [makeStart(sections), html("div"), html("p", { class: "eb-clock", role: "timer" })];
  const root = html("div", { class: "eb-exam" }, clock, paper, start, makeWarning());
  let [started, update] = [null, null];

  async function lay(exam) {
    const loaded = await loadExam(exam, sections);
    const [problems, questions] = [loaded.problems.map((one, i) => makeProblem(one, i + 1)), loaded.questions.map(makeConcept)];
    const [result, scores] = [html("p", { class: "eb-ending", tabindex: -1 }), html("ol")];
    const leaving = (question, action) => () => {
      if (!confirm(question()) || recall("exam")?.handed) return;
      action();
      result.focus({ preventScroll: true });
      root.scrollIntoView({ behavior: "instant" });
    };
    const actions = html("div", { class: "eb-row" },
      button(tr("Hand in"), leaving(() => askToHandIn(loaded), () => handIn(loaded)), { class: "eb-run" }),
      button(tr("Abandon the exam"), leaving(() => tr("Abandon this exam? Its answers are removed, and nothing is marked."), abandon)));
    const mistakes = html("p", {}, html("a", { href: "#where-you-stand" }, tr("My mistakes")));
    if (exam.started !== started) return [];
    update = (now) => {
      const marked = problems.map(({ show }) => show());
      const [steps, answers] = [marked.flat(), questions.map(({ show }) => show(now))];
      renew(scores, now.handed ? loaded.problems.map((one, i) => drawScore(one, marked[i])) : []);
      const counts = { steps: steps.filter(Boolean).length, allSteps: steps.length, questions: answers.filter(Boolean).length, allQuestions: answers.length };
      [actions.hidden, mistakes.hidden] = [Boolean(now.handed), !now.handed];
      setText(result, now.handed ? tr("Steps that are right: {steps} of {allSteps}. Concept questions: {questions} of {allQuestions}. What you missed is now among your mistakes.", counts) : "");
    };
    update(recall("exam"));
    return [result, scores, mistakes, problems.map((one) => one.root), questions.length > 0 && html("h3", {}, tr("Concept questions")), questions.map((one) => one.root), actions];
  }

  function tick() {
    const exam = recall("exam");
    setText(clock, exam ? timeOf(exam) : "");
    clock.classList.toggle("eb-running", Boolean(exam && !exam.handed));
  }
  setInterval(tick, 1000);
  follow(() => {
    const exam = recall("exam");
    start.hidden = Boolean(exam && !exam.handed);
    tick();
    if (exam?.started === started) return update?.(exam);
    [started, update] = [exam?.started, null];
    fill(paper, async () => (exam ? lay(exam) : []));
  });
  return root;
}
