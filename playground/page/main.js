// The playground: joins the menu, the editors, the runner and the results.

import { Editor, FOR_INPUT, FOR_SCRIPT } from "./editor.js";
import { textOf } from "./files.js";
import { linkTo, takeLinkedScript } from "./link.js";
import { Results, duration } from "./results.js";
import { Runner } from "./runner.js";
import { Shelf } from "./shelf.js";

/** @typedef {import("./shelf.js").Part} Part */

const PARTS = /** @type {const} */ (["script", "input"]);

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const menu = /** @type {HTMLSelectElement} */ (byId("menu"));
const picker = /** @type {HTMLInputElement} */ (byId("picker"));

/** @param {string} text */
function say(text, isRunning = false) {
  byId("status").textContent = text;
  byId("results").ariaBusy = String(isRunning);
  byId("stop").toggleAttribute("disabled", !isRunning);
}

/** Says something that has no bearing on a run. @param {unknown} remark */
function remark(remark) {
  byId("status").textContent = remark instanceof Error ? remark.message : String(remark);
}

class Playground {
  /** The script on the menu that the editors hold. */
  #name = "";
  #original = { script: "", input: "" };
  #editors = {
    script: new Editor(byId("script"), FOR_SCRIPT, () => this.#keep("script")),
    input: new Editor(byId("input"), FOR_INPUT, (wasPasted) => {
      this.#keep("input");
      // An editor takes no marks while it is telling of a change.
      if (wasPasted) queueMicrotask(() => this.#runIfKnown());
    }),
  };
  #results = new Results(byId("log"), byId("stage"), (place) =>
    this.#editors[/** @type {Part} */ (place.source)].visit(place),
  );
  #shelf;
  #runner;

  /** @param {Shelf} shelf @param {Runner} runner */
  constructor(shelf, runner) {
    this.#shelf = shelf;
    this.#runner = runner;
    this.#listen();
  }

  #listen() {
    const clicks = {
      run: () => this.#start("run"),
      test: () => this.#start("test"),
      stop: () => this.#stop(),
      share: () => this.#share(),
      reset: () => this.#reset(),
      open: () => picker.click(),
      clear: () => {
        this.#editors.input.replaceAll("", "delete");
        this.#editors.input.focus();
      },
    };
    for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
    menu.addEventListener("change", () => this.#choose(menu.value));
    picker.addEventListener("change", () =>
      this.#take(picker.files?.[0]).then(() => (picker.value = "")),
    );
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.#start(event.shiftKey ? "test" : "run");
      }
    });
    addEventListener("beforeunload", (event) => this.#shelf.keepsAll || event.preventDefault());

    // These come before the editors' own handlers, which would insert rather than replace.
    const first = { capture: true };
    const hasFiles = (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), first);
    addEventListener(
      "drop",
      (event) => {
        if (hasFiles(event)) {
          event.preventDefault();
          this.#take(event.dataTransfer?.files[0]);
        }
      },
      first,
    );
    byId("input").addEventListener(
      "paste",
      (event) => {
        const text = event.clipboardData?.getData("text/plain");
        if (text && this.#editors.input.text === this.#original.input) {
          event.preventDefault();
          this.#editors.input.replaceAll(text, "input.paste");
        }
      },
      first,
    );
  }

  /** Opens the script in the page's address, or else the one last chosen. */
  async open() {
    let linked;
    try {
      linked = takeLinkedScript();
    } catch {
      await this.#choose(this.#shelf.current, false);
      return remark("This link is damaged: it may have been cut short.");
    }
    await this.#choose(linked === null ? this.#shelf.current : this.#shelf.addShared(linked));
    if (linked !== null) remark("This script came from a link. Read it, then press Run.");
  }

  /** @param {string} name */
  async #choose(name, mayRun = true) {
    this.#runner.stop();
    this.#fillMenu(name);
    say("Loading…", true);
    try {
      const original = await this.#shelf.original(name);
      if (menu.value !== name) return;
      [this.#name, this.#original, this.#shelf.current] = [name, original, name];
    } catch (error) {
      this.#fillMenu(this.#name);
      return say(`Cannot load ${name}: ${error instanceof Error ? error.message : error}`);
    }
    for (const part of PARTS)
      this.#editors[part].load(this.#shelf.edited(name, part) ?? this.#original[part]);
    this.#results.clear();
    say("Press Run.");
    if (mayRun) this.#runIfKnown();
  }

  /** @param {string} chosen */
  #fillMenu(chosen) {
    const isEdited = (/** @type {string} */ name) =>
      PARTS.some((part) => this.#shelf.edited(name, part) !== null);
    this.#shelf.names.forEach((name, index) => {
      const option = menu.options[index] ?? menu.appendChild(new Option());
      [option.value, option.text] = [name, isEdited(name) ? `${name} (edited)` : name];
    });
    menu.value = chosen;
    byId("reset").toggleAttribute("disabled", !isEdited(chosen));
  }

  /** @param {Part} part */
  #keep(part) {
    const { text } = this.#editors[part];
    this.#shelf.keep(this.#name, part, text === this.#original[part] ? null : text);
    this.#fillMenu(menu.value);
    byId("unsaved").hidden = this.#shelf.keepsAll;
  }

  #reset() {
    if (confirm(`Discard your changes to the script and the input of “${this.#name}”?`)) {
      for (const part of PARTS) this.#shelf.keep(this.#name, part, null);
      byId("unsaved").hidden = this.#shelf.keepsAll;
      this.#choose(this.#name);
    }
  }

  /** @param {File | undefined} file */
  async #take(file) {
    try {
      if (file)
        this.#editors[file.name.endsWith(".puz") ? "script" : "input"].replaceAll(
          await textOf(file),
          "input.paste",
        );
    } catch (error) {
      remark(error);
    }
  }

  async #share() {
    const link = linkTo(this.#editors.script.text);
    try {
      await navigator.clipboard.writeText(link);
      remark("Link copied. It holds the script, but not the input.");
    } catch {
      prompt("This link holds the script, but not the input:", link);
    }
  }

  /** Only an example's own script runs without being asked. */
  #runIfKnown() {
    if (this.#shelf.isExample(this.#name) && this.#editors.script.text === this.#original.script) {
      this.#start("run");
    }
  }

  /** @param {"run" | "test"} action */
  #start(action) {
    const started = performance.now();
    this.#results.clear();
    this.#mark();
    say("Running…", true);
    const job = { action, script: this.#editors.script.text, input: this.#editors.input.text };
    this.#runner.start(job, (message) => {
      if (message.kind !== "done") return this.#results.add(message);
      const { passed, failed } = this.#results;
      const ending =
        action === "test" ? `${passed} passed, ${failed} failed` : failed > 0 ? "Failed" : "Done";
      this.#finish(`${ending} in ${duration(performance.now() - started)}`);
    });
  }

  #stop() {
    this.#runner.stop();
    this.#finish("Stopped");
    byId("run").focus();
  }

  /** @param {string} status */
  #finish(status) {
    this.#results.finish();
    this.#mark();
    say(status);
  }

  #mark() {
    for (const part of PARTS) {
      this.#editors[part].mark(this.#results.marks.filter(({ place }) => place.source === part));
    }
  }
}

try {
  // Not every host serves the module with the type that compiling it as a stream needs.
  const interpreter = fetch("puz.wasm").then(async (file) =>
    WebAssembly.compile(await file.arrayBuffer()),
  );
  const [shelf, runner] = await Promise.all([
    Shelf.open(),
    interpreter.then((module) => new Runner(module)),
  ]);
  await new Playground(shelf, runner).open();
} catch (error) {
  say(`The playground did not load: ${error}`);
}
