// Away from the page, runs the runner's jobs or answers the assistant's questions.

import { Interpreter, OutOfMemory } from "./interpreter.js";

/** @typedef {import("./runner.js").Message} Message */

/** A script that prints without end must not swamp the page. */
const MOST_LINES = 2000;
const MOST_CHARACTERS = 500_000;
const MOST_EXPLANATIONS = 20;

/** The page would stall while it copied the numbers of a large picture. @param {Message} message */
function tell(message) {
  if (message.kind !== "show") return postMessage(message);
  const [cells, changes] = [
    new Float64Array(message.show.cells),
    new Int32Array(message.show.changes),
  ];
  const show = { ...message.show, cells, changes };
  postMessage({ ...message, show }, { transfer: [cells.buffer, changes.buffer] });
}

/** Gives a function that passes messages on, until there are too many of their kind. */
function rationed() {
  let [lines, characters, explanations, isCut] = [0, 0, 0, false];
  return (/** @type {Message} */ message) => {
    if (message.kind === "explanation" && ++explanations > MOST_EXPLANATIONS) {
      return tell({ kind: "note", text: "The playground explains no more than these." });
    }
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
function reasonFor(error) {
  if (error instanceof OutOfMemory || /allocat|out of memory/i.test(String(error))) {
    return ["this needs more memory than the browser gives", "the puz command can use more"];
  }
  // The module's own stack lies at the start of its memory, so it overflows out of bounds.
  if (/call stack|recursion|out of bounds/i.test(String(error))) {
    return [
      "this goes deeper than the browser's stack allows",
      "the limit is the browser's; the puz command goes deeper",
    ];
  }
  return [`puz itself failed (${error})`, "this is a fault in puz, not in the script"];
}

/**
 * Each job has a new instance, so nothing outlives a failure.
 * @param {WebAssembly.Module} module @param {import("./runner.js").Job} job
 */
async function run(module, { action, columns, script, input, inputs }) {
  try {
    const texts = [script, input, ...JSON.parse(inputs || "[]").flat()];
    const numbers = [columns, action === "explain" ? MOST_EXPLANATIONS + 1 : 0];
    const name = action === "test" ? "test" : "run";
    await new Interpreter(module).call(name, texts, numbers, rationed());
  } catch (error) {
    const [message, hint] = reasonFor(error);
    const text = `  × ${message}\n  help: ${hint}`;
    tell({ kind: "problem", severity: "error", message, text, values: "", places: [] });
  }
  tell({ kind: "done" });
}

/** @type {Interpreter | null} */
let analyst = null;

/** @param {WebAssembly.Module} module @param {import("./assistant.js").Question} question */
async function answer(module, { topic, script, at }) {
  let reply = null;
  try {
    analyst ??= new Interpreter(module);
    await analyst.call(topic, [script], [at], (message) => (reply = message));
  } catch {
    analyst = reply = null;
  }
  postMessage(reply);
}

let queue = Promise.resolve();

addEventListener("message", ({ data: { module, job, question } }) => {
  queue = queue.then(() => (job ? run(module, job) : answer(module, question)));
});
