"""The JavaScript is real modules, which import one way. esbuild's own report is the witness."""

import json
import re
import subprocess
import tomllib
from graphlib import TopologicalSorter
from subprocess import CompletedProcess

import pytest

from ensemble_lib.base.shipped import PACKAGE, shipped_root
from ensemble_lib.book import BookError
from ensemble_lib.book.system import bundler
from ensemble_lib.book.system.bundler import bundled, esbuild
from ensemble_lib.book.system.downloads import PINNED
from ensemble_lib.display.modules import IMPORT, modules

FILES = {f.relative_to(PACKAGE).as_posix(): f.read_text("utf-8") for f in PACKAGE.rglob("*.js")}


@pytest.fixture(scope="module")
def imports(tmp_path_factory):
    """What each file imports. esbuild fails on any name that is imported and not exported."""
    out = tmp_path_factory.mktemp("bundles")
    options = ["--bundle", "--packages=external", f"--outdir={out}", f"--metafile={out}/report"]
    subprocess.run([esbuild(), *(f"./{name}" for name in FILES), *options], cwd=PACKAGE, check=True)
    report = json.loads((out / "report").read_bytes())["inputs"]
    return {name: [one["path"] for one in report[name]["imports"]] for name in FILES}


def test_no_import_runs_upward_sideways_or_in_a_cycle(imports):
    settings = tomllib.loads((shipped_root() / "pyproject.toml").read_text("utf-8"))
    pairs = [(name, other) for name in imports for other in imports[name] if other in FILES]
    crossings = 0
    for contract in settings["tool"]["importlinter"]["contracts"]:
        within = f"{contract['containers'][0]}.".removeprefix("ensemble_lib.").replace(".", "/")
        depth = {f: n for n, layer in enumerate(contract["layers"]) for f in layer.split(" | ")}
        for pair in pairs:
            upper, lower = (name.removeprefix(within).split("/")[0] for name in pair)
            if upper != lower and all(name.startswith(within) for name in pair):
                assert depth[upper] < depth[lower], pair
                crossings += 1
    assert crossings
    TopologicalSorter(imports).prepare()  # which raises on a cycle


def test_no_name_in_the_window_goes_round_the_imports():
    """ESLint refuses a bare name that is not imported. These are the ways left."""
    uses = re.compile(r"\b(?:window|globalThis)(?:\.(\w+)|\[)")
    found = {
        (name.rpartition("/")[2], word)
        for name, code in FILES.items()
        for word in uses.findall(code)
        if word != "DecompressionStream"
    }
    assert found == {
        ("gate.js", "ensembleTooOld"),  # said before any module is read
        ("linker.js", "ensembleLinked"),  # what the browser has linked already
        ("python.js", "ensemblePython"),  # for tests and benchmarks
        ("release.js", "ensembleReleases"),  # these pass between releases, or to a page's own text
        ("release.js", "ensembleScriptsFit"),
        ("watch.js", "ensembleScriptsFit"),
        ("watch.js", "ensembleStarted"),
        ("watch.js", "ensembleTooOld"),
    }


def test_the_linker_finds_the_imports_that_esbuild_finds(imports):
    for name, code in FILES.items():
        found = [path.rpartition("/")[2] for _, path in IMPORT.findall(code)]
        assert found == [path.rpartition("/")[2] for path in imports[name]], name
    assert not imports["book/run_in_browser/page/worker.js"]  # these two are sent as they stand
    assert not imports["book/run_in_browser/page/watch.js"]


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ('import { melon } from "./dom.js"; melon();', BookError, 'No matching export.*"melon"'),
        ('import "./melon.js";', FileNotFoundError, "melon.js"),
        ('import("./marks.js");', BookError, "Could not resolve"),
    ],
)
def test_what_is_missing_stops_the_build_and_is_named(code, error, words):
    name = "display/web/new.js"
    with pytest.raises(error, match=words):
        bundled(modules(PACKAGE / name, {name: code.encode()}))


@pytest.mark.parametrize(
    ("system", "machine", "package", "program"),
    [
        ("Windows", "AMD64", "win32-x64", "esbuild.exe"),
        ("Windows", "ARM64", "win32-arm64", "esbuild.exe"),
        ("Darwin", "arm64", "darwin-arm64", "bin/esbuild"),
        ("Darwin", "x86_64", "darwin-x64", "bin/esbuild"),
        ("Linux", "aarch64", "linux-arm64", "bin/esbuild"),
        ("Linux", "x86_64", "linux-x64", "bin/esbuild"),
    ],
)
def test_each_machine_gets_its_own_esbuild(
    monkeypatch, tmp_path, system, machine, package, program
):
    monkeypatch.setattr(bundler.platform, "system", lambda: system)
    monkeypatch.setattr(bundler.platform, "machine", lambda: machine)
    monkeypatch.setattr(bundler, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(bundler, "run", lambda command, _: CompletedProcess(command, 0))
    monkeypatch.setattr(type(PINNED["numpy"]), "files", lambda one: {program: one.name.encode()})
    file = esbuild.__wrapped__()
    file.write_bytes(b"damaged")
    assert esbuild.__wrapped__().read_text() == f"@esbuild/{package}"
