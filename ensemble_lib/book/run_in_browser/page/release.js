// A page, its scripts and its Python fit together only if they are of one release. The site may be
// updated while a browser holds any of them. book/site/release.py says how each is marked.
import { button, html } from "../../../display/web/dom.js";
import { tr } from "../../../display/web/words.js";

export const RELEASE = document.querySelector('meta[name="ensemble-release"]')?.content;
export const UPDATED = tr("The book has been updated since this page was loaded. Reload the page; your work is kept.");
export const scriptsFitPage = () => (window.ensembleScriptsFit = (window.ensembleReleases ?? []).every((release) => release === RELEASE));

// Python's files, whose names hold their checksums.
export function pythonOfPage() {
  const { content, dataset } = document.querySelector('meta[name="ensemble-python"]');
  return { files: content.split(" "), size: Number(dataset.size) };
}

export function askForReload() {
  document.querySelector("article.bd-article").prepend(html("div", { class: "eb-box eb-reload", role: "alert" },
    html("p", {}, UPDATED), html("div", { class: "eb-row" }, button(tr("Reload the page"), () => location.reload()))));
}
