// Turns the user's pages of docs/ into the sections that page/manual.js shows.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { Marked } from "marked";

/**
 * @typedef {import("./page/manual.js").Section} Section
 * @typedef {import("marked").Token} Token
 */

/** In the order for someone who has only the page. */
const OF_LANGUAGE = "playground language templates library solve pictures performance formatting";
const OF_COMMAND = "tutorial commands repl advent-of-code".split(" ");
const CHAPTERS = [...OF_LANGUAGE.split(" "), ...OF_COMMAND];

/** The line under a function's signature, which would fill every excerpt. */
const KINDS = /^`[^`]* → [^`]*`[^.]*$/;

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Where a link of the docs leads in the page, if anywhere. @param {string} href @param {string} chapter */
function target(href, chapter) {
  const [file, anchor] = href.split("#");
  const example = file.match(/^\.\.\/examples\/(\w+)\.puz$/)?.[1];
  if (example) return `#example=${example}`;
  const name = file.replace(/\.md$/, "") || chapter;
  return CHAPTERS.includes(name) ? `#manual=${name}${anchor ? `/${anchor}` : ""}` : null;
}

/** @param {string} docs @param {string} chapter @param {Map<Token, string>} inputs */
const markdownFor = (docs, chapter, inputs) =>
  new Marked({
    renderer: {
      link({ href, tokens }) {
        const [to, words] = [target(href, chapter), this.parser.parseInline(tokens)];
        return to ? `<a href="${escaped(to)}">${words}</a>` : words;
      },
      image({ href, text }) {
        const data = readFileSync(join(docs, href)).toString("base64");
        return `<img alt="${escaped(text)}" src="data:image/svg+xml;base64,${data}">`;
      },
      code(token) {
        if (!/^puz\b/.test(token.lang ?? "")) return false;
        const block = `<pre><code class="language-puz">${escaped(token.text)}</code></pre>`;
        // The playground has no files.
        if (/^use "|\bread\(/m.test(token.text)) return block;
        const input = escaped(inputs.get(token) ?? "");
        return `<figure data-input="${input}">${block}<button type="button">Open in the editor</button></figure>`;
      },
    },
  });

/** The words without their markup. @param {Token[]} tokens @returns {string} */
function plain(tokens) {
  const words = tokens.map((token) => {
    /** @type {{tokens: Token[]}[] | undefined} */
    const pieces = "rows" in token ? token.rows.flat() : "items" in token ? token.items : undefined;
    if (pieces) return pieces.map((piece) => ` ${plain(piece.tokens)} `).join("");
    if (token.type === "html") return "";
    if ("tokens" in token && token.tokens) return plain(token.tokens);
    return "text" in token ? token.text : " ";
  });
  return words.join("").replace(/\s+/g, " ");
}

/** @param {string} docs @param {string} name @returns {Section[]} */
function sectionsOf(docs, name) {
  const tokens = new Marked().lexer(readFileSync(join(docs, `${name}.md`), "utf8"));
  // An `input` block is for the script before it.
  const blocks = /** @type {import("marked").Tokens.Code[]} */ (
    tokens.filter((token) => token.type === "code")
  );
  const inputs = new Map(
    blocks.flatMap((block, at) => (block.lang === "input" ? [[blocks[at - 1], block.text]] : [])),
  );
  /** @type {Token[][]} */
  const groups = [];
  for (const token of tokens) {
    if (token.type === "heading") groups.push([]);
    groups.at(-1)?.push(token);
  }
  const markdown = markdownFor(docs, name, inputs);
  /** @type {string[]} */
  const slugs = [];
  return groups.map(([heading, ...body], index) => {
    const title = plain([heading]);
    // As GitHub names a heading, which is what the docs' links rely on.
    const slug = title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-");
    const repeats = slugs.filter((other) => other === slug).length;
    if (index > 0) slugs.push(slug);
    return {
      id: index === 0 ? name : `${name}/${slug}${repeats > 0 ? `-${repeats}` : ""}`,
      chapter: plain([groups[0][0]]),
      title,
      html: markdown.parser([heading, ...body]),
      text: plain(body.filter(({ raw }) => !KINDS.test(raw))).trim(),
      isOfCommand: OF_COMMAND.includes(name),
    };
  });
}

/** @param {string} docs The folder. */
export const manualOf = (docs) => CHAPTERS.flatMap((name) => sectionsOf(docs, name));
