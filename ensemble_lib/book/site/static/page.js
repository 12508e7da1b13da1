// The script of a notebook's page: all that any page has, and its figures and cells.
import { start } from "../../run_in_browser/page/main.js";
import "./book.js";
import { visit } from "./visit.js";

start(visit);
