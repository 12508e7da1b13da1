// A host shows 404.html at any address, so it looks for the book in each folder above that one.
// It only offers links, and never leaves the page by itself. `witness` is a picture in the site.
(function (witness) {
  var editions = document.getElementById("editions");
  function lookIn(folders) {
    var root = location.protocol + "//" + location.host + folders.join("/") + "/";
    var picture = new Image();
    picture.onload = function () {
      [].forEach.call(editions.querySelectorAll("a"), function (link) { link.href = root + link.getAttribute("data-page"); });
      editions.style.display = "block";
    };
    picture.onerror = function () {
      if (folders.length > 1) lookIn(folders.slice(0, -1));
    };
    picture.src = root + witness;
  }
  lookIn(location.pathname.split("/").slice(0, -1));
})
