// The switch leads to the same place in the other edition, with the figures as they stand.
// It carries the history's entry, which visit.js writes, after the #.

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
      window.ensembleVisit.save();
      link.search = location.search;
      link.hash = new URLSearchParams({ at: sectionInView(), visit: JSON.stringify(history.state) });
    });
  }
}

if (location.hash.startsWith("#at=")) {
  const { at, visit } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const address = at ? `#${at}` : location.pathname + location.search;
  try {
    history.replaceState(JSON.parse(visit), "", address);
  } catch {
    history.replaceState(null, "", address);
  }
}

if (location.protocol === "file:" && document.documentElement.matches(":lang(zh)")) {
  const sheet = document.querySelector('link[href*="chinese/font.css"]');
  if (sheet) document.head.append(Object.assign(document.createElement("script"), { src: sheet.href.replace(/\.css.*/, ".js") }));
}
