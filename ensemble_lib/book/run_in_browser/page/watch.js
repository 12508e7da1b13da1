// This stands in the page itself. A reload does not ask for a script that the browser holds, so
// when the scripts have failed, they are fetched again for it.
addEventListener("DOMContentLoaded", async () => {
  if (window.ensembleTooOld) return; // the page has said so
  await Promise.allSettled([window.ensembleStarted]);
  if (window.ensembleScriptsFit) return;
  for (const { src } of location.protocol === "file:" ? [] : document.querySelectorAll("script[src]")) fetch(src, { cache: "no-cache" }).catch(() => {});
  if (window.ensembleScriptsFit === false) return; // release.js has asked for the reload
  const { words } = document.getElementById("ensemble-watch").dataset;
  const note = Object.assign(document.createElement("p"), { className: "eb-box eb-reload", textContent: words });
  note.setAttribute("role", "alert");
  document.querySelector("article.bd-article").prepend(note);
});
