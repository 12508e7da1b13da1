// The switch leads to the same place in the other edition, with the figures as they stand.
// It carries the history's entry, which visit.js writes, after the #.
import { visit } from "./visit.js";

function sectionInView() {
  const sections = [...document.querySelectorAll("article.bd-article section[id]")].slice(1);
  const inView = ({ top }) => top >= 0 && top < innerHeight;
  const named = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (named && inView(named.getBoundingClientRect())) return named.id;
  return sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 3)?.id ?? "";
}

for (const link of document.querySelectorAll("a.eb-language")) {
  for (const type of ["click", "auxclick", "contextmenu"]) {
    link.addEventListener(type, () => {
      visit.save();
      link.search = location.search;
      link.hash = new URLSearchParams({ at: sectionInView(), visit: JSON.stringify(history.state) });
    });
  }
}

if (location.protocol === "file:" && document.documentElement.matches(":lang(zh)")) {
  const sheet = document.querySelector('link[href*="chinese/font.css"]');
  if (sheet) document.head.append(Object.assign(document.createElement("script"), { src: sheet.href.replace(/\.css.*/, ".js") }));
}
