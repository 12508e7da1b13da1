// Turns on the sheet before this script, if the machine has no Chinese font: only there is "one" as high as "country".
(function () {
  var pen = document.createElement("canvas").getContext("2d");
  function height(letter) {
    var ink = pen.measureText(letter);
    return ink.actualBoundingBoxAscent + ink.actualBoundingBoxDescent;
  }
  pen.font = "40px sans-serif";
  if (2 * height("\u4e00") < height("\u56fd")) return;
  document.currentScript.previousElementSibling.media = "all";
  document.documentElement.classList.add("eb-no-glyphs");
})
