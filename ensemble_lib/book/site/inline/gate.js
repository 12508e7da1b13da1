// The first script of a page or a deck. Like all in this folder it is ES5, and stands in the page.
(function (isNewEnough, sentence) {
  if (isNewEnough) return document.documentElement.classList.add("eb-scripts");
  window.ensembleTooOld = true;
  document.addEventListener("DOMContentLoaded", function () {
    var note = document.createElement("p");
    note.textContent = sentence;
    note.setAttribute("role", "alert");
    note.style.cssText = "margin: 0 0 1em; padding: 0.6em 0.9em; background: #fff3cd; color: #222; font-size: 1rem";
    var holder = document.querySelector("article.bd-article") || document.body;
    holder.insertBefore(note, holder.firstChild);

    // The theme's script may not run either, so the menu's button leads to the contents, below the text.
    var menu = document.querySelector("button.primary-toggle");
    var contents = document.getElementById("pst-primary-sidebar");
    if (!menu || !contents) return;
    menu.parentNode.addEventListener("click", function (event) {
      if (contents.offsetTop < holder.offsetTop) return;
      event.stopPropagation();
      contents.scrollIntoView();
    }, true);
  });
})
