// Share links. The script lies after the `#`, which a browser never sends to a server.

/** The length comes first, so that a link which was cut short still has it. */
const FORM = /^#(?:bytes=(\d+)&)?script=(.*)$/;

/** @param {string} script */
export function linkTo(script) {
  const bytes = Array.from(new TextEncoder().encode(script), (byte) => String.fromCharCode(byte));
  const code = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#bytes=${bytes.length}&script=${code}`, location.href).href;
}

/**
 * The script in the page's address, if any, which is then taken out of it. Throws if it is damaged.
 * A link without a length cannot show that it is whole.
 */
export function takeLinkedScript() {
  const { hash } = location;
  if (hash === "") return null;
  history.replaceState(null, "", location.pathname + location.search);
  const [isLink, length, code] = hash.match(FORM) ?? [];
  if (!isLink) throw new Error("the script is missing");
  const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
  if (length && Number(length) !== binary.length) throw new Error("the length is wrong");
  const bytes = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  const script = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  return { script, isSurelyWhole: Boolean(length) };
}
