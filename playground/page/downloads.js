// What the page fetches from its own folder.

/**
 * @typedef {object} Engine The interpreter, and workers to run it in. Neither needs the network.
 * @property {WebAssembly.Module} module
 * @property {() => Worker} spawn
 */

/** Throws an error in the user's words. @param {string} path */
export async function download(path) {
  const response = await fetch(path).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (!response.ok) throw new Error(`${path} is missing`);
  return response;
}

/** @returns {Promise<Engine>} */
export async function downloadEngine() {
  const [module, code] = await Promise.all([
    // Not every host serves the module with the type that compiling it as a stream needs.
    download("puz.wasm").then(async (file) => WebAssembly.compile(await file.arrayBuffer())),
    download("worker.js").then((file) => file.text()),
  ]);
  const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return { module, spawn: () => new Worker(address) };
}
