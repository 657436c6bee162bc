// A line under an editor's text, with one thing to do about it.

import { element } from "../../src/picture/page/controls.js";

/** @param {string} kind @param {string} text @param {string} label @param {() => void} act */
export function notice(kind, text, label, act) {
  const button = element("button", { type: "button" }, label);
  button.addEventListener("click", act);
  const words = element("span", { role: "status" }, text);
  return element("div", { class: `notice ${kind}` }, words, button);
}
