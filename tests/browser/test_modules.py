"""Modules mean the same whether esbuild bundles them or the browser links them."""

from ensemble_lib.base.shipped import PACKAGE
from ensemble_lib.book.system.bundler import bundled
from ensemble_lib.display.modules import linked, modules

SOURCES = {
    "a/main.js": """// import "./absent.js";
import {
  count as seen, // a "comment"
  add,
} from '../b/counter.js';
import * as other from "./other.js"
export { word } from "./other.js";
const secret = "main </script><!--<script> 瓜";
add();
export const result = [secret, other.default(), seen];
""",
    "a/other.js": """import { add } from "../b/counter.js";
const secret = "other";
add();
export const word = "it comes from './absent.js'";
export default () => secret;
""",
    "b/counter.js": "export let count = 0;\nexport function add() { count++; }\n",
}


def test_private_names_stay_apart_and_each_module_runs_once(page, tmp_path):
    found = modules(PACKAGE / "a/main.js", {name: code.encode() for name, code in SOURCES.items()})
    (tmp_path / "bundle.js").write_text(f"const scripts = [{bundled(found)}];", "utf-8")
    twice = f"{linked(found)}, {linked(found)}"
    tags = f'<script src="bundle.js"></script><script>scripts.push({twice})</script>'
    (file := tmp_path / "page.html").write_text(f'<meta charset="utf-8">{tags}', "utf-8")
    page.goto(file.as_uri())
    exported = {
        "result": ["main </script><!--<script> 瓜", "other", 2],
        "word": "it comes from './absent.js'",
    }
    each = "Promise.all(scripts.map(async (one) => ({ ...await one })))"
    assert page.evaluate(each) == [exported] * 3
    assert page.evaluate("scripts[1] === scripts[2]")
