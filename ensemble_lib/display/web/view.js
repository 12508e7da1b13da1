// The elements that show a scene, in a figure, in a saved picture and on paper alike.
import { html, setText } from "./dom.js";
import { makeFitting } from "./fitting.js";
import { drawLegend, drawPanels, drawReadout } from "./panels.js";
import { makeStage } from "./player.js";

// Gives the `parts` in their order, the element of the `panels`, and draw(scene, room). `room` is
// as fitting.js has it, and paper has none. `above` is the controls, or a list of their settings.
export function makeView(pack, above) {
  const [readout, panels, legend] = ["readout", "panels", "legend"].map((name) => html("div", { class: `ef-${name}` }));
  const note = html("p", { class: "ef-note", "aria-live": "polite" });
  if (pack.isPlayer) return makeStage({ above, readout, panels, legend, note });
  readout.setAttribute("aria-live", "polite");
  const gridFor = makeFitting(pack, { readout, panels, legend, note });
  function draw(scene, room) {
    // Measuring is free until something has changed. Later words fit the room that the first have reserved.
    const write = () => {
      drawReadout(readout, scene);
      drawLegend(legend, scene.panels);
      setText(note, scene.note);
    };
    if (panels.children.length !== scene.panels.length) write();
    drawPanels(panels, scene, room && (() => gridFor(scene, room)));
    write();
  }
  return { parts: [above, readout, panels, legend, note], panels, draw };
}
