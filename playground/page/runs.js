// Runs what the editors hold, and never lets results pass for those of another script or input.

import { byId, remark, say } from "./page.js";
import { Results, duration } from "./results.js";
import { FIELDS } from "./shelf.js";

/** @typedef {import("./runner.js").Job} Job */

export class Runs {
  /** The one whose results are on show. @type {Job | null} */
  #job = null;
  /** How it ended, or `null` while it runs. @type {string | null} */
  #ending = null;
  #results;
  #runner;
  #editors;

  /** @param {import("./runner.js").Runner} runner @param {import("./desk.js").Editors} editors */
  constructor(runner, editors) {
    this.#runner = runner;
    this.#editors = editors;
    this.#results = new Results(byId("log"), byId("stage"), {
      has: (source) => this.#bySource.has(source),
      visit: ({ source, from }) => {
        const editor = this.#bySource.get(source);
        editor?.visit(editor.offset(from));
      },
      markReasons: (places) =>
        this.#changed.includes("script") || editors.script.markReasons(places),
    });
  }

  /** Ends any run, and shows no results. */
  clear() {
    this.#runner.stop();
    this.#results.clear();
    this.#job = this.#ending = null;
    this.#refresh();
  }

  /** @param {Job["action"]} action @param {boolean} wasAsked Then the results come into sight. */
  start(action, wasAsked = true) {
    this.clear();
    const started = performance.now();
    const [script, input, inputs] = FIELDS.map((field) => this.#editors[field].text);
    this.#job = { action, script, input, inputs, columns: this.#results.columns };
    this.#mark();
    this.#refresh();
    say("Running…", true);
    const reveal = () => wasAsked && byId("log-pane").scrollIntoView({ block: "nearest" });
    reveal();
    this.#runner.start(this.#job, (message) => {
      if (message.kind !== "done") return this.#results.add(message);
      this.#finish(`${this.#outcome(action)} in ${duration(performance.now() - started)}`);
      if (this.#changed.length === 0) reveal();
    });
  }

  stop() {
    this.#runner.stop();
    this.#finish("Stopped");
  }

  /** To be called after each edit. */
  noteEdit() {
    this.#refresh();
    if (this.#job === null) remark("Press Run.");
    else if (this.#ending !== null) remark(this.#status);
  }

  get #bySource() {
    const { script, input, inputs } = this.#editors;
    return new Map([["script", script], ["input", input], ...inputs.bySource]);
  }

  /** The fields that are not as they were when the run began. */
  get #changed() {
    return FIELDS.filter((it) => this.#job && this.#job[it] !== this.#editors[it].text);
  }

  get #status() {
    return this.#changed.length > 0 ? "Press Run for new results." : (this.#ending ?? "");
  }

  /** @param {Job["action"]} action */
  #outcome(action) {
    const { passed, failed, explained } = this.#results;
    if (action === "test" && passed + failed === 0) return "There was nothing to test. Done";
    if (action === "test") return `${passed} passed, ${failed} failed`;
    if (failed > 0) return "Failed";
    return action === "explain" && explained === 0 ? "Every solve has a solution. Done" : "Done";
  }

  /** @param {string} ending */
  #finish(ending) {
    this.#ending = ending;
    this.#results.finish();
    this.#mark();
    this.#refresh();
    say(this.#status);
  }

  #mark() {
    const changed = this.#changed;
    for (const [source, editor] of this.#bySource) {
      if (changed.includes(source === "script" || source === "input" ? source : "inputs")) continue;
      editor.mark(this.#results.marks.filter(({ place }) => place.source === source));
    }
  }

  #refresh() {
    const changed = this.#changed;
    byId("outdated").hidden = changed.length === 0;
    byId("outdated").textContent = `out of date: the ${changed.join(" and the ")} changed`;
    byId("stop").toggleAttribute("disabled", this.#job === null || this.#ending !== null);
  }
}
