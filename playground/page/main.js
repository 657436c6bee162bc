// The playground: makes its pieces, and gives each button and key its job.

import { insertTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { keymap, placeholder } from "@codemirror/view";

import { Assistant } from "./assistant.js";
import { Desk } from "./desk.js";
import { downloadEngine } from "./downloads.js";
import { Editor, WHOLE } from "./editor.js";
import { listenForFiles, save, textOf } from "./files.js";
import { completionAndHover, problems } from "./help.js";
import { indenting } from "./indenting.js";
import { Inputs } from "./inputs.js";
import { following } from "./language.js";
import { linkTo, takeLinkedScript } from "./link.js";
import { Manual } from "./manual.js";
import { marking, problemNotice, reasons } from "./marks.js";
import { byId, messageOf, remark, say } from "./page.js";
import { pasting } from "./pasting.js";
import { Runner } from "./runner.js";
import { Runs } from "./runs.js";
import { STARTER, Shelf } from "./shelf.js";

/** @param {string} invitation */
const forInput = (invitation) => [
  placeholder(invitation),
  keymap.of([{ key: "Tab", run: insertTab }]),
  pasting,
  marking(),
];

class Playground {
  #shelf;
  #assistant;
  #editors;
  #runs;
  #desk;
  #manual;

  /** @param {Shelf} shelf @param {import("./downloads.js").Engine} engine */
  constructor(shelf, engine) {
    this.#shelf = shelf;
    this.#assistant = new Assistant(engine);
    const input = new Editor(
      byId("input"),
      "Input",
      forInput("Paste your puzzle input, or drop its file here"),
    );
    const inputs = new Inputs(input, forInput);
    const script = new Editor(byId("script"), "Script", [
      following(this.#assistant, ({ parts, hasSolve }) => {
        inputs.parts = parts;
        byId("explain").hidden = !hasSolve;
      }),
      bracketMatching(),
      completionAndHover(this.#assistant),
      indenting,
      marking(problems(this.#assistant)),
      problemNotice,
      reasons,
    ]);
    this.#editors = { script, input, inputs };
    this.#runs = new Runs(new Runner(engine), this.#editors);
    this.#desk = new Desk(shelf, this.#editors, this.#runs);
    this.#manual = new Manual(this.#assistant, {
      sample: (sample) => this.#desk.visit(shelf.addSample({ name: "from the manual", ...sample })),
      example: (name) => shelf.isExample(name) && this.#desk.visit(name),
    });
    this.#listen();
  }

  #listen() {
    const picker = /** @type {HTMLInputElement} */ (byId("picker"));
    const { script, input, inputs } = this.#editors;
    const clicks = {
      run: () => this.#runs.start("run"),
      test: () => this.#runs.start("test"),
      explain: () => this.#runs.start("explain"),
      stop: () => {
        this.#runs.stop();
        byId("run").focus();
      },
      format: () => this.#format(),
      new: () => this.#startAnew(),
      read: () => this.#manual.toggle(),
      close: () => this.#manual.close(),
      download: () => save(`${this.#desk.title.replace(/\.puz$/i, "")}.puz`, script.text),
      duplicate: () => this.#desk.duplicate(),
      rename: () => this.#desk.rename(),
      reset: () => this.#desk.reset(),
      remove: () => this.#desk.remove(),
      share: () => this.#share(),
      open: () => picker.click(),
      split: () => {
        inputs.choose(inputs.parts[Number(input.text !== "")]);
        inputs.chosen.focus();
      },
      clear: () => {
        inputs.chosen.replaceAll("", "delete");
        inputs.chosen.focus();
      },
    };
    for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
    addEventListener("keydown", (event) => {
      const runs = event.key === "Enter" && (event.ctrlKey || event.metaKey);
      if (!runs && !(event.code === "KeyF" && event.altKey && event.shiftKey)) return;
      event.preventDefault();
      if (!this.#desk.isLoading) clicks[!runs ? "format" : event.shiftKey ? "test" : "run"]();
    });
    addEventListener("hashchange", () => this.open());
    listenForFiles(picker, (files) => this.#take(files).catch((error) => remark(messageOf(error))));
  }

  /** Opens the script in the page's address, or else the one last chosen. */
  async open() {
    if (this.#manual.follow(location.hash)) {
      history.replaceState(null, "", location.pathname + location.search);
      if (this.#desk.title !== "" || this.#desk.isLoading) return;
    }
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

  async #startAnew() {
    await this.#desk.choose(this.#shelf.add({ name: "new script", script: STARTER }));
    this.#editors.script.focus();
  }

  /** Scripts go on the menu, `NAME.PART.txt` to that part, and one other file to the input in sight. */
  async #take(/** @type {File[]} */ files) {
    const read = await Promise.all(
      files.map(async (file) => ({ name: file.name, script: await textOf(file) })),
    );
    await this.#desk.ready;
    const scripts = read.filter(({ name }) => /\.puz$/i.test(name));
    for (const file of scripts) await this.#desk.adopt(file);
    const { script, inputs } = this.#editors;
    const parts = (await this.#assistant.ask("outline", script.text))?.parts ?? [];
    await this.#desk.ready;
    const partOf = (/** @type {{name: string}} */ { name }) =>
      parts.find((part) => name.endsWith(`.${part}.txt`));
    const others = read.filter((file) => !scripts.includes(file));
    if (new Set(others.map(partOf)).size < others.length) {
      throw new Error("Drop one file for the input, or name each for its part, as in day.2.txt.");
    }
    if (others.length > 1) inputs.choose(null);
    for (const file of others.toSorted((a, b) => Number(!partOf(b)) - Number(!partOf(a)))) {
      const part = partOf(file);
      if (part !== undefined) inputs.choose(part);
      inputs.chosen.replaceAll(file.script, WHOLE);
    }
  }

  async #format() {
    const editor = this.#editors.script;
    const before = editor.text;
    editor.focus();
    const reply = await this.#assistant.ask("format", before);
    if (editor.text !== before) return;
    if (reply === null) return remark("The formatter failed, so the script is left as it is.");
    if ("refusal" in reply) {
      if (reply.range) editor.visit(reply.range[0]);
      return remark(`Not formatted: ${reply.refusal}`);
    }
    if (reply.text === before) return remark("The script is formatted already.");
    editor.revise(reply.text);
    queueMicrotask(() => remark("Formatted."));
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
