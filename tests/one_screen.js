// Whether a figure can be worked and read on one screen. It measures what the browser has drawn.
window.oneScreen = (() => {
  const TOGETHER = ".ef-presets, .ef-controls, .ef-lines, .ef-working, .ef-readout, .ef-panels, .ef-panel, .ef-legend, .ef-note, .ef-toolbar";
  const LEAST = { width: 95, height: 80, strip: 40, type: 8, target: 44 }; // pixels. A strip is a long, low plot.
  const box = (element) => element.getBoundingClientRect();
  const seen = (root, selector) => [...root.querySelectorAll(selector)].filter((element) => box(element).height);

  function* outOfView(root) {
    const boxes = seen(root, TOGETHER).map(box);
    const [top, bottom] = [Math.min(...boxes.map((one) => one.top)), Math.max(...boxes.map((one) => one.bottom))];
    const header = document.querySelector(".bd-header-article")?.offsetHeight ?? 56;
    const over = root.matches(".ef-lifted")
      ? Math.max(bottom - Math.min(box(root).bottom, innerHeight), Math.max(box(root).top, 0) - top)
      : bottom - top - (innerHeight - header);
    if (over > 1) yield `${Math.round(over)} px are off the screen`;
    const toolbar = seen(root, ".ef-toolbar")[0];
    if (toolbar && root.matches(".ef-lifted") && seen(root, ".ef-panels, .ef-legend, .ef-note").some((part) => box(part).bottom > box(toolbar).top + 1)) yield "the toolbar covers something";
    if (seen(root, ".ef-table, .ef-readout, .ef-controls").some((part) => part.scrollWidth > part.clientWidth + 1)) yield "something is cut off at the side";
  }

  function* tooSmall(root) {
    for (const plot of seen(root, ".ef-panel > svg")) {
      const { width, height } = box(plot.querySelector("[data-limits]") ?? plot);
      if (width < LEAST.width || height < (plot.closest(".ef-wide") && !plot.matches("[data-editable]") ? LEAST.strip : LEAST.height)) yield `a plot is ${Math.round(width)} by ${Math.round(height)}`;
      const words = plot.querySelector(".ef-tick, .ef-words");
      if (words && parseFloat(getComputedStyle(words).fontSize) * plot.getScreenCTM().a < LEAST.type) yield "a plot's type is too small";
    }
    const targets = matchMedia("(pointer: coarse)").matches ? seen(root, "button, select, [type=range]") : [];
    for (const target of targets) if (Math.min(box(target).width, box(target).height) < LEAST.target - 0.5) yield `“${target.ariaLabel ?? target.textContent}” is too small for a finger`;
  }

  // A line of text has about a fifth of its height free above and below the letters.
  function* overlapping(root) {
    const inked = (element) => {
      const [{ left, right, top, bottom }, turned] = [box(element), /rotate/.test(element.getAttribute("transform"))];
      const free = element.matches(".ef-box") ? 0.5 : 0.22 * parseFloat(getComputedStyle(element).fontSize);
      const [across, down] = turned ? [free, 0.5] : [0.5, free];
      return { element, left: left + across, right: right - across, top: top + down, bottom: bottom - down };
    };
    const all = seen(root, ".ef-panel text:not(.ef-tag), .ef-box").map(inked);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const name = ({ element }) => (element.matches(".ef-box") ? element.nextSibling : element).textContent;
    for (const [i, a] of all.entries()) {
      if (a.left < box(root).left || a.right > box(root).right) yield `“${name(a)}” is outside the figure`;
      for (const b of all.slice(0, i)) if (meet(a, b) && !(b.element.matches(".ef-box") && b.element.nextSibling === a.element)) yield `“${name(a)}” covers “${name(b)}”`;
    }
  }

  const faultsNow = (root) => [...outOfView(root), ...tooSmall(root), ...overlapping(root)];
  const places = (root) => seen(root, ".ef-controls input, .ef-panel > svg").map((part) =>
    [box(part).top - box(root).top, box(part).height, box(part).width].map(Math.round)).join();

  // As it stands, and with each slider at its ends and its middle. No slider may move a plot or itself.
  function faultsOf(root) {
    const [faults, before] = [faultsNow(root), places(root)];
    const set = (slider, value) => Object.assign(slider, { value }).dispatchEvent(new Event("input"));
    for (const slider of root.querySelectorAll("[type=range]:enabled")) {
      const { value, min, max } = slider;
      for (const stop of new Set([min, String(Math.round((+min + +max) / 2)), max]).difference(new Set([value]))) {
        set(slider, stop);
        faults.push(...faultsNow(root), ...(places(root) === before ? [] : [`${slider.name} moves the layout`]));
      }
      set(slider, value);
    }
    return [...new Set(faults)].map((fault) => `${root.dataset.figure}: ${fault}`);
  }

  return { faultsOf };
})();
