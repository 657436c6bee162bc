// Runs scripts away from the page, each in a new instance of the interpreter (see src/web).

/**
 * @typedef {import("./runner.js").Job} Job
 * @typedef {import("./runner.js").Message} Message
 * @typedef {{memory: WebAssembly.Memory, room_for(length: number): number, run(): void, test(): void}} Exports
 */

/** A script that prints without end must not swamp the page. */
const MOST_LINES = 2000;
const MOST_CHARACTERS = 500_000;

class OutOfMemory extends Error {}

/** @param {Message} message */
const tell = (message) => postMessage(message);

/** Gives a function that passes messages on, until too much has been printed. */
function rationed() {
  let [lines, characters, isCut] = [0, 0, false];
  return (/** @type {Message} */ message) => {
    if (message.kind !== "print" && message.kind !== "note") return tell(message);
    if (isCut) return;
    tell(message);
    lines += message.text.split("\n").length;
    characters += message.text.length;
    isCut = lines >= MOST_LINES || characters >= MOST_CHARACTERS;
    if (isCut)
      tell({ kind: "note", text: "The playground shows no more printed lines than these." });
  };
}

/** Why an instance broke off, and the cure. @param {unknown} error */
function explain(error) {
  if (error instanceof OutOfMemory || /allocat|out of memory/i.test(String(error))) {
    return ["this needs more memory than the browser gives", "the puz command can use more"];
  }
  // The module's own stack lies at the start of its memory, so it overflows out of bounds.
  if (/call stack|recursion|out of bounds/i.test(String(error))) {
    return [
      "calls or values are nested deeper than the browser allows",
      "check that the recursion ends; the puz command goes far deeper",
    ];
  }
  return [`puz itself failed (${error})`, "this is a fault in puz, not in the script"];
}

/** @param {WebAssembly.Module} interpreter @param {Job} job */
async function work(interpreter, { action, script, input }) {
  const [decoder, pass] = [new TextDecoder(), rationed()];
  /** Addresses past 2 GiB arrive as negative numbers. @param {number} start @param {number} length */
  const bytes = (start, length) => new Uint8Array(puz.memory.buffer, start >>> 0, length >>> 0);
  const page = {
    send: (/** @type {number} */ start, /** @type {number} */ length) =>
      pass(JSON.parse(decoder.decode(bytes(start, length)))),
    now: () => performance.now(),
    out_of_memory() {
      throw new OutOfMemory();
    },
  };
  const puz = /** @type {Exports} */ (
    (await WebAssembly.instantiate(interpreter, { page })).exports
  );
  for (const text of [script, input].map((text) => new TextEncoder().encode(text))) {
    bytes(puz.room_for(text.length), text.length).set(text);
  }
  // Where a browser can run it on a stack of its own, that is twice the size of a worker's.
  const { promising } = /** @type {{promising?: (run: () => void) => () => Promise<void>}} */ (
    WebAssembly
  );
  await (promising?.(puz[action]) ?? puz[action])();
}

addEventListener("message", async ({ data: { interpreter, job } }) => {
  try {
    await work(interpreter, job);
  } catch (error) {
    const [message, hint] = explain(error);
    tell({
      kind: "problem",
      severity: "error",
      message,
      text: `  × ${message}\n  help: ${hint}`,
      places: [],
    });
  }
  tell({ kind: "done" });
});
