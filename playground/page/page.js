// The page's elements, and its status line.

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/** Says how a run or a download stands. @param {string} text */
export function say(text, isBusy = false) {
  byId("status").textContent = text;
  byId("results").ariaBusy = String(isBusy);
}

/** Says something that has no bearing on those. @param {string} text */
export function remark(text) {
  byId("status").textContent = text;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
