// Files that are dropped on the page, picked or downloaded.

const LARGEST_FILE = 64 << 20;

/** Throws an error in the user's words. @param {File} file */
export async function textOf(file) {
  if (file.size > LARGEST_FILE)
    throw new Error(`${file.name} is past the playground's limit of 64 MiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isMarked = (/** @type {number[]} */ ...mark) =>
    mark.every((byte, index) => bytes[index] === byte);
  const encoding = isMarked(0xff, 0xfe) ? "utf-16le" : isMarked(0xfe, 0xff) ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not text. If it is the right file, save it as UTF-8.`);
  }
}

/** @param {HTMLInputElement} picker @param {(files: File[]) => void} take */
export function listenForFiles(picker, take) {
  picker.addEventListener("change", () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  });
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  // These come before the editors' own handlers, which would insert the file's text.
  const first = { capture: true };
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), first);
  addEventListener(
    "drop",
    (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      take([...(event.dataTransfer?.files ?? [])]);
    },
    first,
  );
}

/** @param {string} name @param {string} text */
export function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}
