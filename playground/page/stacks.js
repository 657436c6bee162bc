// Finds the interpreter more of the browser's stack (see src/runtime/stack/browser.rs).

/**
 * @typedef {(...numbers: number[]) => unknown} Export
 * @typedef {object} Stacks
 * @property {(entry: Export) => Export} enter Makes an export fit to be called.
 * @property {(goOn: () => Export) => WebAssembly.ImportValue} finder Makes `find_stack`.
 */

/**
 * How many bytes of its own stack the module may use before it asks again. For each of them it
 * takes up to about ten of the browser's, where a new stack has at least 750,000.
 */
const STRETCH_ON_NEW_STACK = 48 << 10;
const STRETCH_ON_SAME_STACK = 4 << 10;
/** So many calls of a small function take more room than the short stretch does. */
const PROBING_CALLS = 1000;

const { promising, Suspending } = /** @type {{
  promising?: (entry: Export) => Export,
  Suspending?: new (work: Export) => Export,
}} */ (WebAssembly);

/** @param {number} calls @returns {number} */
const descend = (calls) => (calls === 0 ? 0 : 1 + descend(calls - 1));

function hasRoom() {
  try {
    return descend(PROBING_CALLS) > 0;
  } catch {
    return false;
  }
}

/** The run goes on until the one stack is nearly full. @type {Stacks} */
const ONE_STACK = {
  enter: (entry) => entry,
  finder(goOn) {
    let [depth, deepestProbed] = [0, 0];
    return (/** @type {number} */ work) => {
      depth += 1;
      // Probing is slow, and a loop may sit on the edge of a stretch.
      if (depth > deepestProbed && hasRoom()) deepestProbed = depth;
      goOn()(work, depth <= deepestProbed ? STRETCH_ON_SAME_STACK : 0);
      depth -= 1;
    };
  },
};

/**
 * With JavaScript Promise Integration, each call of an export gets a stack of its own.
 * @type {Stacks}
 */
export const stacks =
  promising && Suspending
    ? {
        enter: promising,
        finder(goOn) {
          /** @type {Export | undefined} */
          let onNewStack;
          return new Suspending(async (work) => {
            // Once the caller is suspended, nothing piles up on the worker's own stack.
            await null;
            await (onNewStack ??= promising(goOn()))(work, STRETCH_ON_NEW_STACK);
          });
        },
      }
    : ONE_STACK;
