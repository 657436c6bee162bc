// A line of text, with things to do about it.

import { element } from "../../src/picture/page/controls.js";

/** @param {string} label @param {() => void} act */
export function button(label, act) {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", act);
  return made;
}

/** @param {string} kind @param {string} text @param {HTMLElement[]} buttons */
export function notice(kind, text, ...buttons) {
  const words = element("span", { role: "status" }, text);
  return element("div", { class: `notice ${kind}` }, words, ...buttons);
}
