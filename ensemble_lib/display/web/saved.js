// A figure in a saved notebook. It has no Python, but it has the states that were computed ahead and
// the one in which the reader left it, which widget.py puts in the output before it.
import { mount } from "./figure.js";
import { fieldsOf } from "./links.js";
import { tr } from "./words.js";

export function mountSaved(holder) {
  const left = holder.closest(".jp-OutputArea-child")?.previousElementSibling?.querySelector("[data-left-at]")?.dataset.leftAt;
  const { state, scene } = left ? JSON.parse(left) : { state: { values: JSON.parse(holder.dataset.state).values } };
  async function refuse() {
    throw new Error(tr("This is a saved copy of the figure. Run its cell in JupyterLab to go on from these points and settings."));
  }
  return mount(holder, holder.dataset.pack, JSON.parse(holder.dataset.state), {
    read: () => state,
    start: refuse,
    compute: async (pack, wanted) => (scene && fieldsOf(pack, wanted) === fieldsOf(pack, state) ? scene : refuse()),
  });
}
