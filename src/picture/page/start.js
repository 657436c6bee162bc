// Fills the page that `puz show --html` writes with the player.

import { Player } from "./player.js";

const player = new Player(JSON.parse(document.getElementById("shows")?.textContent ?? ""));
document.body.append(player.root);
document.addEventListener("keydown", (event) => player.press(event));
