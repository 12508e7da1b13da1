// A deck of slides. Each click on a figure's slide brings its next state and caption.
import { mount } from "../../../display/web/figure.js";

const packs = JSON.parse(document.getElementById("packs").textContent);

// The largest type at which all that an element holds is in view.
function fitType(element, largest, smallest) {
  for (let size = largest; size >= smallest; size--) {
    element.style.fontSize = `${size}px`;
    const spills = (one) => one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1;
    if (!spills(element)) break;
  }
}

async function addFigure(holder) {
  const { figure, states, controls } = JSON.parse(holder.dataset.steps);
  const slide = holder.closest("section");
  let [step, reread] = [0, null];
  await mount(holder, packs[figure], states[0], {
    read: () => states[step],
    watch: (listener) => (reread = listener),
    room: ({ clientHeight }) => ({ name: clientHeight, heights: () => [clientHeight, clientHeight], fills: true }),
  });
  const root = holder.firstChild;
  for (const control of root.querySelectorAll(".ef-controls > *")) {
    const input = control.querySelector("[name]");
    control.hidden = controls.length ? !controls.includes(input.name) && !control.querySelector(".ef-play") : input.disabled;
  }
  return function follow() {
    if (slide !== Reveal.getCurrentSlide()) return;
    step = slide.querySelectorAll(".fragment.visible").length;
    slide.querySelectorAll(".caption").forEach((caption, i) => caption.classList.toggle("current", i === step));
    reread();
    fitType(root, 21, 15);
  };
}

// A clicker sends these keys, and they must work after a slider has taken the focus.
addEventListener("keydown", (event) => {
  const go = { PageDown: Reveal.next, PageUp: Reveal.prev }[event.key];
  if (!go) return;
  event.preventDefault();
  event.stopPropagation();
  go();
}, { capture: true });

async function start(typeset) {
  await Promise.all(["1em", "bold 1em"].map((face) => document.fonts.load(`${face} Arimo, "Book Chinese"`, "aα瓜")));
  const followers = await Promise.all([...document.querySelectorAll("[data-steps]")].map(addFigure));
  await typeset();
  document.documentElement.classList.add("typeset");
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 8, center: false, display: "flex", transition: "none",
    hash: true, slideNumber: "c/t", controls: false, scrollActivationWidth: null, plugins: [RevealNotes],
  });
  function follow() {
    followers.forEach((one) => one());
    for (const body of Reveal.getCurrentSlide().querySelectorAll(".body")) fitType(body, 38, 28);
  }
  await document.fonts.ready;
  for (const name of ["slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(name, follow);
  follow();
  document.documentElement.dataset.deck = "ready";
}

// MathJax obeys what its menu once stored, although the menu is off and the site lacks those parts.
try {
  localStorage.removeItem("MathJax-Menu-Settings");
} catch {
  // MathJax cannot read a blocked storage either.
}

// The TeX is kept beside what MathJax makes of it, for PowerPoint.
for (const math of document.querySelectorAll(".math, .equation")) math.dataset.tex = math.textContent.slice(2, -2);
window.MathJax = {
  chtml: { displayAlign: "left", matchFontHeight: false, scale: 1.1 },
  options: { enableMenu: false, ignoreHtmlClass: "mathjax_ignore" },
  startup: { pageReady: () => start(MathJax.startup.defaultPageReady) },
};
