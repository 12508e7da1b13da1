// Native inputs for a figure's controls. Each maker returns its element and a way to show a value,
// sliders and menus also a way to step, and a slider that plays a way to pause. `choose` is given the
// value, and the most milliseconds that the picture may take to follow, if there is a limit.
import { button, clamp, html, setText, svg } from "./dom.js";
import { tr } from "./words.js";

const ICONS = { play: "M4 2l10 6-10 6z", pause: "M3 2h4v12H3zM9 2h4v12H9z", back: "M11 2L4 8l7 6zM2 2h2v12H2z", on: "M5 2l7 6-7 6zM12 2h2v12h-2z" };
const icon = (name) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

function playButton(control, place, last, go) {
  let [timer, ticking, interval] = [null, false, 0];
  const setTimer = (next) => {
    clearInterval(timer);
    timer = next;
    element.replaceChildren(icon(timer ? "pause" : "play"));
    element.setAttribute("aria-label", timer ? tr("Pause") : tr("Play"));
  };
  const tick = () => {
    ticking = true;
    if (element.isConnected) go(place() + 1, interval);
    ticking = false;
    if (place() === last() || !element.isConnected) setTimer(null);
  };
  const element = button("", () => {
    if (timer) return setTimer(null);
    // A reader who asks for less motion gets a slow run of stills.
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    interval = control.pace || (calm ? 1500 : clamp(14000 / last(), 150, 700));
    if (place() === last()) go(0, interval);
    else if (control.pace) go(place() + 1, interval); // a long wait would look like a dead button
    if (place() !== last()) setTimer(setInterval(tick, interval));
  }, { class: "ef-play" });
  setTimer(null);
  // Every change to the figure pauses it, except its own steps.
  return { element, pause: () => timer && !ticking && setTimer(null) };
}

function makeSlider(control, choose) {
  let [shown, ending] = [0, ""];
  let last = control.values.length - 1;
  const input = html("input", { type: "range", min: 0, max: last, "aria-label": control.label, name: control.name });
  // Where the stops are whole numbers in a row, the input's own value is the control's.
  const first = control.values.every((value, i) => value === control.values[0] + i) ? control.values[0] : 0;
  Object.assign(input, { min: first, max: first + last });
  const place = () => input.valueAsNumber - first;
  const go = (to, within) => choose(control.values[clamp(to, 0, last)], within);
  const play = control.play ? playButton(control, place, () => last, go) : null;
  const byHand = (step) => () => go(place() + step);
  // A key makes a step. A drag is answered at once.
  let byKey = false;
  for (const type of ["keydown", "keyup", "pointerdown", "blur"]) input.addEventListener(type, () => (byKey = type === "keydown"));
  input.addEventListener("input", () => go(place(), byKey ? Infinity : 0));
  const value = html("b", { "data-texts": control.texts.join("\n") });
  const element = html("div", { class: "ef-slider" },
    html("span", { class: "ef-name" }, control.label, " ", value),
    html("span", { class: "ef-track" },
      play?.element,
      button(icon("back"), byHand(-1), { "aria-label": tr("{label}: step back", { label: control.label }) }),
      input,
      button(icon("on"), byHand(1), { "aria-label": tr("{label}: step forward", { label: control.label }) })));
  const show = (index) => {
    shown = index;
    const text = control.texts[Math.min(index, last)] + ending;
    input.value = first + index;
    input.setAttribute("aria-valuetext", text);
    setText(value, text);
  };
  // A player's slider has as many stops as the run on show has steps.
  const endAt = (count) => {
    [last, ending] = [count - 1, `/${count}`];
    input.max = first + last;
    value.dataset.texts = `${count}${ending}`;
    show(shown);
  };
  return { element, show, endAt, step: (by) => byHand(by)(), pause: play?.pause };
}

function makeChoice(control, choose) {
  const onchange = () => choose(control.values[menu.selectedIndex]);
  const options = control.texts.map((text, i) => html("option", { value: String(control.values[i]) }, text));
  const menu = html("select", { onchange, name: control.name, "aria-label": control.label }, options);
  const step = (by) => choose(control.values[clamp(menu.selectedIndex + by, 0, menu.length - 1)]);
  return { element: html("label", {}, control.label, menu), show: (index) => (menu.selectedIndex = index), step };
}

function makeToggle(control, choose) {
  const box = html("input", { type: "checkbox", name: control.name, onchange: () => choose(box.checked) });
  return { element: html("label", {}, box, control.label), show: (index) => (box.checked = index === 1) };
}

export function makeControl(control, choose) {
  const made = { slider: makeSlider, choice: makeChoice, toggle: makeToggle }[control.kind](control, choose);
  return {
    ...made,
    control,
    show(value, enabled = true) {
      made.show(control.values.indexOf(value));
      for (const input of made.element.querySelectorAll("input, select, button")) input.disabled = !enabled;
    },
  };
}

// Of the controls that are enabled, the main one is the slider that plays, or the first slider, or the first menu.
export function stepMainControl(controls, by) {
  const first = (test) => controls.find(({ control, element }) => test(control) && element.querySelector(":enabled"));
  const main = first(({ play }) => play) ?? first(({ kind }) => kind === "slider") ?? first(({ kind }) => kind === "choice");
  main?.step(by);
}
