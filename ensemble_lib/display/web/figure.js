// One figure: its state, and the scene for that state, looked up if it was computed ahead and
// asked of Python if not. Nothing in the renderer knows what an ensemble is.
import { button, html, setText, whenUnfolded } from "./dom.js";
import { makeControl, stepMainControl } from "./controls.js";
import { linkTo } from "./links.js";
import { followLinks } from "./following.js";
import { makePlacing } from "./placing.js";
import { makeEditor } from "./editing.js";
import { endMotions, inMotion } from "./motion.js";
import { isNewEnough } from "./oldest.js";
import { makeSaving } from "./saving.js";
import { storedScene } from "./stored.js";
import { makeView } from "./view.js";
import { tr } from "./words.js";

const LATE = 700; // milliseconds after which a picture that lags behind its controls is covered
const AT_REST = 200; // milliseconds after which a held point counts as still, and its picture is sharpened

export async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Figures appear in the order in which they were asked for, so each can tell if it is the first of its name.
let unpackedSoFar = null;
function unpackInTurn(text) {
  const pack = unpack(text);
  unpackedSoFar = Promise.allSettled([unpackedSoFar, pack]).then(() => {});
  return unpackedSoFar.then(() => pack);
}

function makeTooltip(root, panels) {
  const tip = html("div", { class: "ef-tip", role: "tooltip", hidden: "" });
  const follow = ({ target }) => {
    tip.hidden = !target.dataset?.hover;
    if (tip.hidden) return;
    tip.textContent = target.dataset.hover;
    const [dot, whole] = [target.getBoundingClientRect(), root.getBoundingClientRect()];
    const left = Math.min(dot.left - whole.left - tip.offsetWidth / 2, whole.width - tip.offsetWidth);
    tip.style.translate = `${Math.max(left, 0)}px ${dot.top - whole.top + root.scrollTop - tip.offsetHeight - 8}px`;
  };
  panels.addEventListener("pointerover", follow);
  panels.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && (tip.hidden = true));
  return tip;
}

function usesKey(root, { target, key, ctrlKey, metaKey, altKey, shiftKey }) {
  const onPoint = target.matches("[data-point]");
  if (ctrlKey || metaKey || altKey) return root.classList.contains("ef-editing") && !altKey && key.toLowerCase() === "z";
  if (key === "Escape") return root.classList.contains("ef-full");
  if (onPoint) return /^(Arrow.*|[npf]|Delete|Backspace)$/i.test(key);
  if (key === "Enter" || key === " ") return !shiftKey;
  return /^(Arrow.*|Home|End|Page.*)$/.test(key) || (target.matches("select") && key.length === 1);
}

// JupyterLab takes a key for itself unless the focused element says otherwise at that moment.
function keepOwnKeys(root, signal) {
  addEventListener("keydown", (event) => {
    if (root.contains(event.target)) event.target.toggleAttribute("data-lm-suppress-shortcuts", usesKey(root, event));
  }, { capture: true, signal });
}

// A clicker sends Page Down and Page Up. They are taken before the focused input or the page acts on them.
// A player that has the focus takes them in the page too, and the arrows where nothing else needs them.
function followClicker(root, controls, signal) {
  addEventListener("keydown", (event) => {
    const inPlayer = root.classList.contains("ef-player") && root.contains(event.target);
    const arrows = inPlayer && !event.target.matches("input, select, [data-point]") && { ArrowRight: 1, ArrowLeft: -1 };
    const by = { PageDown: 1, PageUp: -1, ...arrows }[event.key];
    if (!by || event.ctrlKey || event.metaKey || event.altKey || !(inPlayer || root.classList.contains("ef-full"))) return;
    event.preventDefault();
    event.stopPropagation();
    stepMainControl(controls, by);
  }, { capture: true, signal });
}

// The host is where the figure's Python runs. It has start(pack, progress), compute(pack, state) and
// the sentence `whyLate`. One in a notebook or a slide also has read(), publish(state) and
// watch(listener). One in a notebook has save(state, scene), and one in a slide has room(panels), as
// fitting.js takes it. One in the web book has `links`, and the `visit` that keeps its states.
export async function mount(holder, packed, given, host) {
  if (!isNewEnough) {
    return holder.append(html("p", {}, html("b", {}, tr("You can read the text, but this browser is too old for the figures and other interactive parts, which need at least Chrome or Edge 109, Firefox 121, or Safari or iOS 16.4."))));
  }
  holder.classList.add("ef-holder");
  const pack = await unpackInTurn(packed);
  const complete = (state) => ({ data: pack.data, rows: null, seed: pack.seed, ...state });
  const start = complete(given);
  let [state, scene, live, computing, late, moving] = [start, null, Boolean(host.alwaysLive), false, null, null];
  let unfolded = false; // a figure in a shut fold is not drawn until that opens
  let restBy = 0; // the time by which the picture must have followed the state. Until then it may move.

  const controls = pack.controls.map((control) =>
    makeControl(control, (value, within = Infinity) => update({ values: { ...state.values, [control.name]: value } }, { within })));
  const view = makeView(pack, controls.length > 0 && html("div", { class: "ef-controls" }, controls.filter(({ control }) => !control.hidden).map((control) => control.element)));
  const { panels } = view;
  const status = html("p", { class: "ef-status", role: "status" });
  const say = (text) => setText(status, text);
  const message = html("div", { class: "ef-message" }, status, button(tr("Show the figure as the book has it"), () => following.startAgain()));
  // What is said then stands over the plots, which are not the ones that were asked for.
  // Whatever sets the figure comes through here, and so ends Play.
  const block = (text) => {
    controls.forEach((control) => control.pause?.());
    root.classList.toggle("ef-blocked", Boolean(text));
    say(text);
    if (text) root.style.setProperty("--ef-plots", `${panels.offsetTop}px`);
  };
  const root = html("div", {
    class: `ensemble-figure mathjax_ignore tex2jax_ignore${pack.isPlayer ? " ef-player" : ""}`,
    tabindex: pack.isPlayer && -1,
    role: "figure",
    "aria-label": pack.description,
    "data-figure": pack.name,
  });
  keepOwnKeys(root, host.signal);
  const notice = html("p", { class: "ef-cover", "aria-live": "polite" });
  const cover = (reason) => {
    setText(notice, reason);
    root.classList.toggle("ef-stale", Boolean(reason));
    if (reason) root.style.setProperty("--ef-plots", `${panels.offsetTop}px`);
  };
  const editor = pack.pointSets && makeEditor({ pack, root, panels, state: () => state, update, say, signal: host.signal });
  const placing = makePlacing({ holder, root, panels, message, redraw }, host.signal);
  const tip = makeTooltip(root, panels);
  const saving = makeSaving({ pack, root, scene: () => scene, state: () => state, say }, host.signal);
  const following = followLinks({
    pack, holder, root, start, say, block,
    state: () => state,
    isStored: (wanted) => live || storedScene(pack, wanted),
    goLive: () => setEditing(true),
    set: replace,
    offerUndo: (step) => editor?.remember(step),
    bringTo: placing.bringTo,
  }, host);
  followClicker(root, controls, host.signal);

  function redraw() {
    if (!scene) return;
    if (scene.step) controls[0].endAt(scene.step.count);
    if (!unfolded) return;
    tip.hidden = true;
    view.draw(scene, host.room?.(panels) ?? placing.room());
    editor?.refresh();
  }

  // At most one request is ever out. When it returns, only the newest state is asked for.
  async function refresh() {
    pack.controls.forEach((control, i) => controls[i].show(state.values[control.name], live || !control.free));
    presets.forEach((element, i) => element.setAttribute("aria-pressed", isAt(pack.presets[i])));
    const wanted = state;
    const stored = storedScene(pack, wanted);
    if (stored) return show(stored, wanted);
    root.setAttribute("aria-busy", true);
    late ??= setTimeout(cover, LATE, host.whyLate);
    if (computing) return;
    computing = true;
    const answer = await host.compute(pack, { ...wanted, moving: Boolean(moving) }).catch((error) => error);
    computing = false;
    if (!storedScene(pack, state)) show(answer, wanted);
    if (state !== wanted) refresh();
  }

  // The answer is a scene, or the reason why there is none.
  function show(answer, wanted) {
    const failed = answer instanceof Error;
    clearTimeout(late);
    late = null;
    if (!failed) scene = answer;
    inMotion(restBy, redraw);
    cover(failed ? tr("That could not be computed. {reason}", { reason: answer.message }) : "");
    root.setAttribute("aria-busy", state !== wanted || Boolean(moving));
    if (state === wanted && !moving) host.save?.(state, failed || storedScene(pack, state) ? null : scene);
  }

  // While a point is `dragged`, Python may answer with a coarser picture. The picture passes into the
  // next `within` some milliseconds, or else changes at once.
  function update(changes, { dragged = false, within = 0 } = {}) {
    restBy = performance.now() + within;
    if (!within) endMotions(root);
    clearTimeout(moving);
    moving = dragged && setTimeout(update, AT_REST, {});
    state = { ...state, ...changes };
    if (Object.keys(changes).length) block("");
    host.publish?.(state);
    following.keep();
    refresh();
  }

  // A preset sets every free control, and of the others only those that it names.
  const presetValues = (preset) => Object.fromEntries(Object.entries(preset.values).filter(([name]) =>
    preset.set.includes(name) || pack.controls.find((control) => control.name === name).free));
  const isAt = (preset) => !state.rows && state.data === preset.data && pack.controls.every((control) =>
    (control.play && !control.free) || (presetValues(preset)[control.name] ?? state.values[control.name]) === state.values[control.name]);
  const presets = pack.presets.map((preset) => button(preset.label, () =>
    replace(complete({ values: { ...state.values, ...presetValues(preset) }, data: preset.data }))));
  function replace(next) {
    editor?.remember(state);
    update(next, { within: Infinity });
  }

  async function setEditing(on) {
    if (on) {
      root.dataset.live = "loading";
      await host.start(pack, say).catch((error) => {
        root.dataset.live = "off";
        throw error;
      });
      say("");
      [live, root.dataset.live] = [true, "ready"];
      following.takeAwaited();
    }
    editor?.setActive(on, editButton && editButton.matches(":focus-visible"));
    root.classList.toggle("ef-editing", on);
    editor?.refresh(); // the plots make room for its toolbar
    if (editButton) editButton.textContent = on ? tr("Stop editing") : tr("Edit the data");
    refresh();
  }
  const editButton = editor && (pack.inLibrary || host.knowsAnyFigure)
    && button(tr("Edit the data"), () => setEditing(!editor.isActive()).catch((error) => say(error.message)));

  async function copyLink() {
    const link = linkTo(pack, state);
    try {
      await navigator.clipboard.writeText(link);
      say(tr("The link is copied. It opens this figure as it is now."));
    } catch {
      say(tr("Copy this address: {link}", { link })); // browsers keep the clipboard from plain http
    }
  }

  const free = pack.controls.some((control) => control.free && !control.hidden) && !live;
  root.append(...[
    placing.close,
    presets.length && html("div", { class: "ef-presets", role: "group", "aria-label": tr("Examples") }, presets),
    view.parts[0],
    free && html("p", { class: "ef-hint ef-until-live" }, tr("Press “Edit the data” below to set the greyed controls yourself.")),
    ...view.parts.slice(1),
    editor?.toolbar,
    html("div", { class: "ef-actions" }, editButton, host.links && (pack.inLibrary || !host.alwaysLive) && button(tr("Copy link"), copyLink), saving, placing.toggle),
    editor?.hint,
    message,
    html("p", { class: "ef-caption" }, pack.caption),
    notice, tip, placing.gauge,
  ].filter(Boolean));
  holder.replaceChildren(root);

  whenUnfolded(holder, () => {
    unfolded = true;
    redraw();
    let width = panels.clientWidth;
    new ResizeObserver(() => {
      if (width !== panels.clientWidth) requestAnimationFrame(redraw);
      width = panels.clientWidth;
    }).observe(panels);
  });
  const readHost = () => {
    [state, restBy] = [complete(host.read?.() ?? given), Infinity];
    block("");
    refresh();
  };
  host.watch?.(readHost);
  readHost();
  following.arrive();
  endMotions(root); // a figure opens at rest, whatever state it is given
}
