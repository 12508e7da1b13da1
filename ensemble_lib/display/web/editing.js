// Editing a figure's points by mouse, touch and keyboard. A row is [x, y, class, number].
import { button, clamp, html } from "./dom.js";
import { makeControl } from "./controls.js";
import { tr } from "./words.js";

const REACH = 22; // pixels within which a press takes hold of a point: about a fingertip
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// `figure` gives the pack, its root, the element that holds the panels, state(), update(changes, { dragged }) and say(text).
export function makeEditor(figure) {
  const { pack, panels, state, update, say } = figure;
  const history = [];
  let [active, selected, newClass, drag, tap, focusIn] = [false, null, 0, null, null, null];

  const points = () => pack.pointSets[state().data];
  const rows = () => state().rows ?? points().rows;
  const chosen = () => rows().find((row) => row[3] === selected);
  // A preset or a link changes the controls too, so it gives the whole state.
  const remember = (step = { data: state().data, rows: state().rows, seed: state().seed }) => history.push(step);
  const edit = (changes) => {
    remember();
    update(changes);
  };
  const replaced = (row) => ({ rows: rows().map((old) => (old[3] === row[3] ? row : old)) });
  const snapped = (place) => points().limits.map(([low, high], i) => {
    const digits = clamp(Math.ceil(2.5 - Math.log10(high - low)), 0, 100);
    return clamp(Number(place[i].toFixed(digits)), low, high);
  });

  function add(place) {
    if (rows().length >= pack.maxPoints) return say(tr("A figure takes at most {most} points. Remove one first.", { most: pack.maxPoints }));
    selected = Math.max(0, ...[...points().rows, ...rows()].map((row) => row[3])) + 1;
    edit({ rows: [...rows(), [...snapped(place), newClass % points().classes.length, selected]] });
  }

  function flip() {
    const [x, y, kind, number] = chosen();
    edit(replaced([x, y, (kind + 1) % points().classes.length, number]));
  }

  function remove() {
    const [place, rest] = [rows().indexOf(chosen()), rows().filter((row) => row[3] !== selected)];
    selected = focusIn ? rest[Math.min(place, rest.length - 1)]?.[3] : null;
    if (focusIn && !rest.length) buttons.add.focus();
    edit({ rows: rest });
  }

  function undo() {
    if (!history.length) return;
    if (document.activeElement === buttons.undo && history.length === 1) buttons.reset.focus(); // it is about to be disabled
    update(history.pop());
    if (!chosen()) selected = focusIn ? rows().at(-1)?.[3] : null;
  }

  // Of some places round the middle, the one that is farthest from every point.
  function freePlace() {
    const { limits } = points();
    const shares = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8];
    const places = shares.flatMap((x) => shares.map((y) => [x, y].map((share, i) => limits[i][0] + share * (limits[i][1] - limits[i][0]))));
    const gap = (place) => Math.min(0.08, ...rows().map((row) => Math.hypot(...limits.map(([low, high], i) => (row[i] - place[i]) / (high - low)))));
    return places.reduce((best, place) => (gap(place) > gap(best) ? place : best));
  }

  const buttons = {
    add: button(tr("Add a point"), () => {
      focusIn = panels.querySelector("[data-editable]");
      add(freePlace());
    }),
    flip: button(tr("Flip label"), flip),
    remove: button(tr("Remove"), remove),
    undo: button(tr("Undo"), undo),
    reset: button(tr("Reset"), () => edit({ rows: null, seed: pack.seed })),
    seed: button(tr("New seed"), () => edit({ seed: (state().seed + 1 + Math.floor(Math.random() * 9998)) % 10000 })),
  };
  const names = Object.keys(pack.pointSets);
  const menu = (label, name, values, texts, choose) => makeControl({ kind: "choice", label, name, values, texts }, choose);
  const dataMenu = menu(tr("Data"), "data", names, names.map((name) => pack.pointSets[name].title), (data) => {
    selected = null;
    edit({ data, rows: null });
  });
  const [classMenu, hint] = [html("span"), html("p", { class: "ef-hint" })];
  const toolbar = html("div", { class: "ef-toolbar", role: "group", "aria-label": tr("Editing"), hidden: "" },
    names.length > 1 && dataMenu.element, classMenu, Object.values(buttons));

  function placeOf(event, canvas) {
    const frame = canvas.querySelector("[data-limits]").getBBox();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(canvas.getScreenCTM().inverse());
    const shares = [(x - frame.x) / frame.width, 1 - (y - frame.y) / frame.height];
    const place = points().limits.map(([low, high], i) => low + shares[i] * (high - low));
    const pixelsTo = (row) => Math.hypot(...points().limits.map(([low, high], i) =>
      ((row[i] - place[i]) / (high - low)) * [frame.width, frame.height][i]));
    return { place, pixelsTo, inside: shares.every((share) => share >= 0 && share <= 1) };
  }

  panels.addEventListener("pointerdown", (event) => {
    const canvas = event.target.closest("[data-editable]");
    if (!active || !canvas || event.button || !event.isPrimary) return;
    event.preventDefault();
    const { place, pixelsTo, inside } = placeOf(event, canvas);
    const nearest = [...rows()].sort((a, b) => pixelsTo(a) - pixelsTo(b))[0];
    const held = nearest && pixelsTo(nearest) <= (event.pointerType === "mouse" ? REACH / 1.6 : REACH);
    focusIn = canvas;
    tap = !held && inside && !points().fixed && { place, from: event };
    if (!held) return;
    selected = nearest[3];
    drag = { canvas, from: event, moved: false, offset: place.map((value, i) => nearest[i] - value) };
    canvas.setPointerCapture(event.pointerId);
    refresh();
  });
  // A finger on a point drags it. Anywhere else it scrolls the page.
  panels.addEventListener("touchstart", (event) => drag && event.preventDefault(), { passive: false });
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  panels.addEventListener("pointermove", (event) => {
    if (tap && distance(event, tap.from) > 8) tap = null;
    if (!drag || !event.isPrimary || !chosen()) return;
    if (!drag.moved && distance(event, drag.from) < 3) return;
    if (!drag.moved) remember(); // a whole drag is one step to undo
    drag.moved = true;
    const place = placeOf(event, drag.canvas).place.map((value, i) => value + drag.offset[i]);
    update(replaced([...snapped(place), ...chosen().slice(2)]), { dragged: true });
    carry();
  });
  for (const end of ["pointerup", "pointercancel"]) {
    panels.addEventListener(end, () => {
      if (drag?.moved) update({});
      if (tap && end === "pointerup") add(tap.place);
      drag = tap = null;
    });
  }

  // The held point follows the pointer at once, however long the model takes.
  function carry() {
    for (const dot of chosen() ? panels.querySelectorAll(`[data-editable] [data-point="${selected}"]`) : []) {
      const frame = dot.closest("[data-editable]").querySelector("[data-limits]");
      const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => Number(frame.getAttribute(name)));
      const [across, up] = points().limits.map(([low, high], i) => (chosen()[i] - low) / (high - low));
      dot.setAttribute("transform", dot.getAttribute("transform").replace(/translate\(.*?\)/, `translate(${x + across * width} ${y + (1 - up) * height})`));
    }
  }

  panels.addEventListener("focusin", ({ target }) => {
    if (!active || !target.dataset.point) return;
    focusIn = target.closest("[data-editable]");
    if (selected === Number(target.dataset.point)) return;
    selected = Number(target.dataset.point);
    refresh();
  });
  panels.addEventListener("keydown", (event) => {
    if (!active || !chosen() || !event.target.dataset.point) return;
    const [key, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    const step = (by) => rows().at((rows().indexOf(chosen()) + by) % rows().length)[3];
    if (event.key in ARROWS) {
      const place = points().limits.map(([low, high], i) =>
        chosen()[i] + ARROWS[event.key][i] * (high - low) * (event.shiftKey ? 0.1 : 0.01));
      edit(replaced([...snapped(place), ...chosen().slice(2)]));
    } else if (command) return;
    else if (key === "n" || key === "p") {
      selected = step(key === "n" ? 1 : -1);
      refresh();
    } else if (key === "f" && !buttons.flip.hidden) flip();
    else if ((key === "delete" || key === "backspace") && !points().fixed) remove();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  figure.root.addEventListener("keydown", (event) => {
    if (!active || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    event.stopPropagation();
    undo();
  });
  // Redrawing replaces the focused point, so focus is given back, until the reader takes it elsewhere.
  const leave = ({ target }) => !panels.contains(target) && (focusIn = null);
  for (const type of ["focusin", "pointerdown"]) document.addEventListener(type, leave, { signal: figure.signal });

  // Brings the toolbar and the drawn points up to date. It is called after every redraw.
  function refresh() {
    toolbar.hidden = hint.hidden = !active;
    const { classes, fixed, noun } = points();
    dataMenu.show(state().data);
    if (classMenu.dataset.of !== state().data) {
      classMenu.dataset.of = state().data;
      newClass = 0;
      classMenu.replaceChildren(menu(tr("New points are"), "class", [...classes.keys()], classes, (kind) => (newClass = kind)).element);
      hint.textContent = fixed
        ? tr("Drag a {noun}. Keys: Tab to reach one, arrows to move it, N and P for the next and previous.", { noun })
        : classes.length === 1 ? tr("Drag a {noun}, or press an empty spot to add one. Keys: Tab to reach one, arrows to move it, N and P for the next and previous, Delete to remove.", { noun })
        : tr("Drag a {noun}, or press an empty spot to add one. Keys: Tab to reach one, arrows to move it, N and P for the next and previous, F to flip, Delete to remove.", { noun });
    }
    buttons.add.hidden = buttons.remove.hidden = fixed;
    classMenu.hidden = buttons.flip.hidden = fixed || classes.length === 1;
    buttons.seed.hidden = !pack.seeded;
    buttons.flip.disabled = buttons.remove.disabled = !chosen();
    buttons.undo.disabled = !history.length;
    if (drag?.moved) carry();
    const entry = chosen() ? selected : rows()[0]?.[3];
    for (const canvas of panels.querySelectorAll("[data-editable]")) {
      canvas.setAttribute("role", active ? "application" : "img");
      for (const dot of active ? canvas.querySelectorAll("[data-point]") : []) {
        const number = Number(dot.dataset.point);
        dot.setAttribute("role", "button");
        dot.setAttribute("aria-label", dot.dataset.hover);
        dot.setAttribute("tabindex", number === entry ? 0 : -1);
        dot.classList.toggle("ef-selected", number === selected);
        if (number === selected && canvas === focusIn) dot.focus({ preventScroll: true });
      }
    }
  }

  function setActive(on, takeFocus) {
    active = on;
    if (on && takeFocus) [focusIn, selected] = [panels.querySelector("[data-editable]"), chosen()?.[3] ?? rows()[0]?.[3]];
  }

  return { toolbar, hint, refresh, remember, setActive, isActive: () => active };
}
