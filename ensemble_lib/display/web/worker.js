// Runs ensemble_lib in Pyodide, off the page's thread. Every file comes from this folder.

async function download(files) {
  const total = Object.values(files).reduce((sum, size) => sum + size);
  let [received, shown] = [0, -1];
  const count = () => new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      const megabytes = Math.floor(received / 1e6);
      if (megabytes > shown) postMessage({ progress: `Loading Python: ${megabytes} of ${Math.ceil(total / 1e6)} MB…` });
      shown = megabytes;
      output.enqueue(chunk);
    },
  });
  const fetched = Object.keys(files).map(async (name) => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    return [name, await new Response(response.body.pipeThrough(count())).arrayBuffer()];
  });
  return Object.fromEntries(await Promise.all(fetched));
}

async function start() {
  // Pyodide asks for its own files again, and by then the browser has them in its cache.
  const { files, packages } = await (await fetch("manifest.json", { cache: "no-cache" })).json();
  const contents = await download(files);
  postMessage({ progress: "Starting Python…" });
  const { loadPyodide } = await import("./pyodide.mjs");
  const pyodide = await loadPyodide({ indexURL: new URL(".", import.meta.url).href });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of packages) pyodide.unpackArchive(contents[name], "zip", { extractDir });
  const live = pyodide.pyimport("ensemble_lib.figures.kit.live");
  live.library_figures();
  return live.answer_in_json;
}

try {
  const answer = await start();
  onmessage = ({ data: { id, name, state } }) => {
    try {
      postMessage({ id, scene: answer(name, state) });
    } catch (error) {
      postMessage({ id, error: error.message.trim().split("\n").at(-1) });
    }
  };
  postMessage({ ready: true });
} catch (error) {
  postMessage({ failed: error.message });
}
