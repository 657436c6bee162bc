// The playground: makes its pieces, and gives each button and key its job.

import { bracketMatching } from "@codemirror/language";
import { placeholder } from "@codemirror/view";

import { Assistant } from "./assistant.js";
import { Desk } from "./desk.js";
import { downloadEngine } from "./downloads.js";
import { Editor, WHOLE } from "./editor.js";
import { listenForFiles, textOf } from "./files.js";
import { completionAndHover, problems } from "./help.js";
import { colouring } from "./language.js";
import { linkTo, takeLinkedScript } from "./link.js";
import { marking, problemNotice } from "./marks.js";
import { byId, messageOf, remark, say } from "./page.js";
import { pasting } from "./pasting.js";
import { Runner } from "./runner.js";
import { Runs } from "./runs.js";
import { Shelf } from "./shelf.js";

class Playground {
  #shelf;
  #assistant;
  #editors;
  #runs;
  #desk;

  /** @param {Shelf} shelf @param {import("./downloads.js").Engine} engine */
  constructor(shelf, engine) {
    this.#shelf = shelf;
    this.#assistant = new Assistant(engine);
    this.#editors = {
      script: new Editor(byId("script"), "Script", [
        colouring(this.#assistant),
        bracketMatching(),
        completionAndHover(this.#assistant),
        marking(problems(this.#assistant)),
        problemNotice,
      ]),
      input: new Editor(byId("input"), "Input", [
        placeholder("Paste your puzzle input, or drop its file here"),
        pasting,
        marking(),
      ]),
    };
    this.#runs = new Runs(new Runner(engine), this.#editors);
    this.#desk = new Desk(shelf, this.#editors, this.#runs);
    this.#listen();
  }

  #listen() {
    const picker = /** @type {HTMLInputElement} */ (byId("picker"));
    const clicks = {
      run: () => this.#runs.start("run"),
      test: () => this.#runs.start("test"),
      explain: () => this.#runs.start("explain"),
      stop: () => {
        this.#runs.stop();
        byId("run").focus();
      },
      format: () => this.#format(),
      reset: () => this.#desk.reset(),
      remove: () => this.#desk.remove(),
      share: () => this.#share(),
      open: () => picker.click(),
      clear: () => {
        this.#editors.input.replaceAll("", "delete");
        this.#editors.input.focus();
      },
    };
    for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
    addEventListener("keydown", (event) => {
      const runs = event.key === "Enter" && (event.ctrlKey || event.metaKey);
      if (!runs && !(event.code === "KeyF" && event.altKey && event.shiftKey)) return;
      event.preventDefault();
      clicks[!runs ? "format" : event.shiftKey ? "test" : "run"]();
    });
    addEventListener("hashchange", () => this.open());
    listenForFiles(picker, (files) => this.#take(files).catch((error) => remark(messageOf(error))));
  }

  /** Opens the script in the page's address, or else the one last chosen. */
  async open() {
    let linked;
    try {
      linked = takeLinkedScript();
    } catch {
      await this.#desk.choose(this.#shelf.current, false);
      return remark("This link is damaged: it may have been cut short.");
    }
    if (linked === null) return this.#desk.choose(this.#shelf.current);
    await this.#desk.choose(this.#shelf.addShared(linked.script));
    remark(
      linked.isSurelyWhole
        ? "This script came from a link. Read it, then press Run."
        : "This script came from an older link, which may be cut short. Read it, then press Run.",
    );
  }

  /** Scripts go on the menu, and one other file becomes the input. @param {File[]} files */
  async #take(files) {
    const scripts = files.filter(({ name }) => /\.puz$/i.test(name));
    const [input, ...others] = files.filter((file) => !scripts.includes(file));
    if (others.length > 0) throw new Error("A script has one input. Drop one file for it.");
    for (const file of scripts) {
      await this.#desk.adopt({ name: file.name, script: await textOf(file) });
    }
    if (input) this.#editors.input.replaceAll(await textOf(input), WHOLE);
  }

  async #format() {
    const editor = this.#editors.script;
    const before = editor.text;
    const reply = await this.#assistant.ask("format", before);
    if (editor.text !== before) return;
    if (reply === null) return remark("The formatter failed, so the script is left as it is.");
    if ("refusal" in reply) {
      if (reply.range) editor.visit(reply.range[0]);
      return remark(`Not formatted: ${reply.refusal}`);
    }
    if (reply.text === before) return remark("The script is formatted already.");
    editor.revise(reply.text);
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
}

try {
  await new Playground(...(await Promise.all([Shelf.open(), downloadEngine()]))).open();
} catch (error) {
  say(`The playground did not load: ${messageOf(error)}.`);
}
