// Lifting a figure out of the page: over the whole screen, or beside the sentence that speaks of it.
// Its place in the page keeps its height meanwhile, so the text does not move.
import { button } from "./dom.js";
import { tr } from "./words.js";

const NARROWEST_DOCK = 330; // pixels. With less room beside the text, the figure goes below it.

export function makePlacing({ holder, root, panels, message, redraw }, signal) {
  let [anchor, scrolledTo] = [null, 0];
  const is = (mode) => root.classList.contains(`ef-${mode}`);

  function lift(mode) {
    if (mode) holder.style.height ||= `${holder.offsetHeight}px`;
    for (const one of ["full", "beside", "below"]) root.classList.toggle(`ef-${one}`, one === mode);
    root.classList.toggle("ef-lifted", Boolean(mode));
    holder.classList.toggle("ef-vacated", Boolean(mode));
    if (mode !== "beside") root.style.left = "";
    if (!mode || mode === "full") anchor = null;
    toggle.textContent = mode === "full" ? tr("Leave full screen") : tr("Full screen");
    fit();
    if (!mode) holder.style.height = "";
  }

  // Beside full-screen plots, the controls and readouts get smaller type until all are in view.
  function fit() {
    for (let scale = 1; scale > 0.55; scale -= 0.1) {
      root.style.setProperty("--ef-scale", scale);
      redraw();
      if (!is("full") || root.scrollHeight <= root.clientHeight + 1) break;
    }
  }

  // The plots make room for a message, and if that is not enough the figure scrolls to it.
  new ResizeObserver(() => is("lifted") && requestAnimationFrame(() => {
    fit();
    if (is("lifted") && message.firstChild.textContent) message.scrollIntoView({ block: "nearest", behavior: "instant" });
  })).observe(message);

  // The figure covers the window by CSS, which works on every phone, and takes the screen if it may.
  async function setFull(on) {
    if (on) scrolledTo = scrollY;
    const wasFull = is("full");
    lift(on && "full");
    if (on) return root.requestFullscreen?.().catch(() => {});
    if (document.fullscreenElement === root) await document.exitFullscreen();
    if (wasFull) scrollTo({ top: scrolledTo, behavior: "instant" });
  }
  const toggle = button(tr("Full screen"), () => setFull(!is("full")));
  const close = button("×", () => {
    const link = anchor;
    setFull(false);
    (link ?? toggle).focus({ preventScroll: true });
  }, { class: "ef-close", "aria-label": tr("Put the figure back in the page") });
  root.addEventListener("fullscreenchange", () => (document.fullscreenElement ? fit() : is("full") && setFull(false)));
  addEventListener("keydown", ({ key }) => key === "Escape" && is("lifted") && close.click(), { signal });

  function bringTo(link) {
    document.dispatchEvent(new CustomEvent("ensemble-dock", { detail: root }));
    const { top, bottom } = panels.getBoundingClientRect();
    if (!is("lifted") && top >= 48 && bottom <= innerHeight) return;
    const edge = (link.closest("section > *") ?? link.parentElement).getBoundingClientRect().right + 12;
    const beside = document.documentElement.clientWidth - edge >= NARROWEST_DOCK;
    root.style.left = beside ? `${edge}px` : "";
    lift(beside ? "beside" : "below");
    anchor = link;
    const hidden = link.getBoundingClientRect().bottom + 72 - root.getBoundingClientRect().top;
    if (!beside && hidden > 0) scrollBy({ top: hidden, behavior: "instant" });
  }
  const putBack = () => anchor && lift(null);
  const farAway = ({ top, bottom }) => bottom < -innerHeight / 2 || top > innerHeight;
  document.addEventListener("ensemble-dock", ({ detail }) => detail !== root && putBack(), { signal });
  addEventListener("scroll", () => anchor && farAway(anchor.getBoundingClientRect()) && putBack(), { signal, passive: true });
  addEventListener("beforeprint", putBack, { signal });
  let width = innerWidth;
  addEventListener("resize", () => width !== (width = innerWidth) && putBack(), { signal });

  // The height that the panels may take, or 0 in the page, where they take what they need.
  function room() {
    if (!is("lifted")) return 0;
    const { rowGap, paddingTop, maxHeight } = getComputedStyle(root);
    const all = parseFloat(maxHeight) || root.clientHeight;
    const stacked = (part) => part !== panels && part.offsetHeight && !/absolute|fixed/.test(getComputedStyle(part).position);
    if (getComputedStyle(panels).position === "fixed") return panels.clientHeight;
    const others = [...root.children].filter((part) => stacked(part) && getComputedStyle(part).order <= 0);
    return Math.max(others.reduce((left, part) => left - part.offsetHeight - parseFloat(rowGap), all - 2 * parseFloat(paddingTop) - 2), 1);
  }

  return { toggle, close, bringTo, room };
}
