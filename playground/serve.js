// Serves the built playground to this computer alone: `npm run serve [-- PORT]`.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { context, stop } from "esbuild";

const servedir = fileURLToPath(new URL("dist", import.meta.url));
if (!existsSync(servedir)) {
  console.error("There is nothing to serve yet. Build it first: npm run build");
  process.exit(1);
}
// Left to itself, esbuild's own process may wait for this one for ever, and keep the port.
process.once("SIGTERM", stop);

const wanted = process.argv[2] ? { port: Number(process.argv[2]) } : {};
const { port } = await (await context({})).serve({ servedir, host: "127.0.0.1", ...wanted });
console.log(`The playground is at http://127.0.0.1:${port}/`);
