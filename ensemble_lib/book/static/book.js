// Whatever scrolls sideways in its own box must be reachable from the keyboard.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const mark = () => {
    for (const box of document.querySelectorAll(".bd-article :is(div.math, pre, .pst-scrollable-table-container)")) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    }
  };
  mark();
  addEventListener("resize", mark);
  document.addEventListener("toggle", mark, true);
});
