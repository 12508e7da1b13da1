// The switch leads to the same section of the other edition, with the figures as they stand.
// It carries them after the #, each as the fields of a link to its state.

function sectionInView() {
  const sections = [...document.querySelectorAll("article.bd-article section[id]")].slice(1);
  const inView = ({ top }) => top >= 0 && top < innerHeight;
  const named = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (named && inView(named.getBoundingClientRect())) return named.id;
  return sections.findLast((section) => section.getBoundingClientRect().top < innerHeight / 3)?.id ?? "";
}

for (const link of document.querySelectorAll("a.eb-language")) {
  link.addEventListener("click", () => {
    const detail = {};
    document.dispatchEvent(new CustomEvent("ensemble-states", { detail }));
    const [at, moved] = [sectionInView(), Object.keys(detail).length];
    link.search = location.search;
    link.hash = moved ? new URLSearchParams({ at, figures: JSON.stringify(detail) }) : at;
  });
}

if (location.hash.startsWith("#at=")) {
  const { at, figures } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  try {
    history.replaceState({ figures: JSON.parse(figures) }, "", `#${at}`);
  } catch {
    history.replaceState(null, "", `#${at}`);
  }
}

// Equations and figures above the section get their heights after the browser has scrolled to it.
if (document.referrer.includes(location.pathname.split("/").at(-1)) || location.protocol === "file:") {
  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
    document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView({ behavior: "instant" });
  });
}

if (location.protocol === "file:" && document.documentElement.matches(":lang(zh)")) {
  const sheet = document.querySelector('link[href*="chinese/font.css"]');
  if (sheet) document.head.append(Object.assign(document.createElement("script"), { src: sheet.href.replace(/\.css.*/, ".js") }));
}
