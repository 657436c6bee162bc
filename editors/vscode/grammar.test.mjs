// In ../keywords.txt, capitals mark the words that are special only in their form.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const SPECIAL = /^(keyword\.other|keyword\.operator\.word|support\.type|storage\.type\.hole)/;

test("a form's word is coloured only in its form", async () => {
  await oniguruma.loadWASM(await readFile("node_modules/vscode-oniguruma/release/onig.wasm"));
  const written = await readFile("syntaxes/puz.tmLanguage.json", "utf8");
  const grammar = await new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(written, "puz.json"),
  }).loadGrammar("source.puz");
  assert(grammar);
  for (const marked of (await readFile("../keywords.txt", "utf8")).trim().split("\n")) {
    const line = marked.toLowerCase();
    /** @type {string[]} */
    const pieces = grammar.tokenizeLine(line, null).tokens.map((token) => {
      const text = line.slice(token.startIndex, token.endIndex);
      const isSpecial = token.scopes.some((scope) => SPECIAL.test(scope));
      return isSpecial && !["and", "or", "not"].includes(text) ? text.toUpperCase() : text;
    });
    assert.equal(pieces.join(""), marked);
  }
});
