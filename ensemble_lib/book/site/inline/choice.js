// Remembers the edition that the reader chose with the switch, for root.js. See docs/browsers.md.
/* eslint no-unused-vars: ["error", { caughtErrors: "none" }] */
(function () {
  function remember(event) {
    if (event.target.className !== "eb-language" || event.button > 1) return;
    try {
      var root = new URL(document.querySelector('meta[name="ensemble-root"]').content, location.href).pathname;
      localStorage.setItem("ensemble-language|" + root, JSON.stringify({ v: 1, language: event.target.hreflang.split("-")[0] }));
    } catch (error) {
      // The storage is blocked or full, so the browser's own languages will decide.
    }
  }
  document.addEventListener("click", remember);
  document.addEventListener("auxclick", remember);
})
