// What editor.js uses of prism-code-editor. It is a script of its own, so that figures do not wait for it.
export { createEditor } from "prism-code-editor/dist/index.js";
export { defaultKeymap, editHistory, editorCommands } from "prism-code-editor/dist/extensions/commands/index.js";
export { highlightText } from "prism-code-editor/dist/prism/index.js";
import "prism-code-editor/dist/prism/languages/python.js";
import "prism-code-editor/dist/languages/python.js";
