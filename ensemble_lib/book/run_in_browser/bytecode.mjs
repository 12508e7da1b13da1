// Run by Node.js in a folder that holds Pyodide and packages.zip. It writes bytecode.json, which has
// the compiled form of each module that Python loads on its way to a first cell, by its file's name.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const COMPILE = `
import json, py_compile, re, sys
import csv, gettext, gzip, hashlib, html, pkgutil, statistics
import numpy.ma, numpy.polynomial, numpy.random, numpy.typing

found = {}
for module in list(sys.modules.values()):
    if named := re.search(r"(?:\\.zip|site-packages)/(.*\\.py)$", getattr(module, "__file__", None) or ""):
        if hasattr(module.__loader__, "get_data"):
            with open("source.py", "wb") as source:
                source.write(module.__loader__.get_data(module.__file__))
            undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile("source.py", "out.pyc", module.__file__, True, invalidation_mode=undated)
            with open("out.pyc", "rb") as out:
                found[named[1]] = out.read().hex()
json.dumps(found)
`;

try {
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(new Uint8Array(readFileSync("packages.zip")), "zip", { extractDir });
  writeFileSync("bytecode.json", pyodide.runPython(COMPILE));
} catch (error) { // Node.js would print the whole of Pyodide as the line at fault
  console.error(error.message);
  process.exitCode = 1;
}
