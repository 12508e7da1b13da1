// A figure as a widget in a notebook, whose kernel computes the states that are not stored.
import { makeChannel } from "./channel.js";
import { mount } from "./figure.js";
import { tr } from "./words.js";

function kernelHost(model, signal) {
  const channel = makeChannel((message) => {
    try {
      model.send(message);
    } catch {
      throw new Error(tr("The kernel was stopped or restarted, so run this figure's cell again."));
    }
  });
  const listen = (event, listener) => {
    model.on(event, listener);
    signal.addEventListener("abort", () => model.off(event, listener));
  };
  listen("msg:custom", channel.receive);
  const names = model.get("_names");
  let publishing = false;
  return {
    signal,
    alwaysLive: true,
    knowsAnyFigure: true,
    whyLate: tr("Python has not answered yet. If a cell is running, the figure follows when it ends. If the kernel was restarted, run this figure's cell again."),
    read: () => ({ ...model.get("edits"), values: Object.fromEntries(names.map((name) => [name, model.get(name)])) }),
    start: async () => {},
    compute: (pack, state) => channel.ask({ state }),
    publish({ values, ...edits }) {
      publishing = true;
      for (const [name, value] of Object.entries({ ...values, edits })) model.set(name, value);
      publishing = false;
      model.save_changes();
    },
    save(state, scene) {
      model.set("_saved", JSON.stringify({ state, scene }));
      model.save_changes();
    },
    watch(listener) {
      for (const name of [...names, "edits"]) listen(`change:${name}`, () => publishing || listener());
    },
  };
}

export default {
  async render({ model, el }) {
    const closing = new AbortController();
    const host = kernelHost(model, closing.signal);
    el.textContent = model.get("_description");
    await mount(el, model.get("_pack"), host.read(), host);
    return () => closing.abort();
  },
};
