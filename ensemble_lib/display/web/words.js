// The scripts' `tr`.
import { MESSAGES } from "./messages.js";

// The message, with each {name} in it replaced by that value.
export const tr = (message, values = {}) => (MESSAGES[message] ?? message).replace(/\{(\w+)\}/g, (place, name) => values[name] ?? place);
