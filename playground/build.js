// Builds the playground into playground/dist: `npm run build`.

import { execFileSync } from "node:child_process";
import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { manualOf } from "./manual.js";

const TARGET = "wasm32-unknown-unknown";
/** The half of the stack that lies in the module's memory. Only what is used takes room. */
const STACK_BYTES = 64 << 20;

const project = fileURLToPath(new URL("..", import.meta.url));
const page = join(project, "playground/page");
const dist = join(project, "playground/dist");

/** Gives the path of the module. */
function compileInterpreter() {
  // What only the command line calls is unused here.
  const cargo = `rustc --lib --locked --profile web --no-default-features --crate-type cdylib
    --target ${TARGET} --message-format json-render-diagnostics
    -- -C link-arg=-zstack-size=${STACK_BYTES} -A dead_code -A unused_imports`;
  try {
    const reports = execFileSync("cargo", cargo.split(/\s+/), {
      cwd: project,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
    });
    const files = reports
      .trim()
      .split("\n")
      .flatMap((report) => JSON.parse(report).filenames ?? []);
    return files.findLast((file) => file.endsWith(".wasm"));
  } catch {
    console.error(`The interpreter did not build. It needs Rust, and: rustup target add ${TARGET}`);
    process.exit(1);
  }
}

/** Copies each script and input, and lists them as the tables of examples/README.md do. */
async function copyExamples() {
  const files = await readdir(join(project, "examples"));
  for (const file of files.filter((file) => /\.(puz|txt)$/.test(file))) {
    await copyFile(join(project, "examples", file), join(dist, "examples", file));
  }
  const sections = (await readFile(join(project, "examples/README.md"), "utf8")).split(/^## /m);
  const index = sections.flatMap((section) =>
    [...section.matchAll(/^\| \[(\w+)\][^|]*\| ([^|]*) \|/gm)].map(([, name, puzzle]) => ({
      name,
      group: section.split(/\r?\n/, 1)[0],
      puzzle: puzzle.replaceAll("`", ""),
      hasInput: files.includes(`${name}.txt`),
      parts: files.flatMap((file) => file.match(`^${name}\\.(.+)\\.txt$`)?.[1] ?? []),
    })),
  );
  await writeFile(join(dist, "examples/index.json"), JSON.stringify(index));
}

const interpreter = compileInterpreter();
await rm(dist, { recursive: true, force: true });
await mkdir(join(dist, "examples"), { recursive: true });
await copyFile(interpreter, join(dist, "puz.wasm"));
await copyFile(join(page, "index.html"), join(dist, "index.html"));
await copyExamples();
await writeFile(join(dist, "manual.json"), JSON.stringify(manualOf(join(project, "docs"))));
await build({
  entryPoints: ["main.js", "worker.js", "styles.css"].map((file) => join(page, file)),
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
});
console.log("The playground is in playground/dist. To open it: npm run serve");
