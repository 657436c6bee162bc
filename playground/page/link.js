// Share links. The script lies after the `#`, which a browser never sends to a server.

const MARK = "#script=";

/** @param {string} script */
export function linkTo(script) {
  const bytes = Array.from(new TextEncoder().encode(script), (byte) => String.fromCharCode(byte));
  const code = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(MARK + code, location.href).href;
}

/** The script in the page's address, if any, which is then taken out of it. Throws if it is damaged. */
export function takeLinkedScript() {
  if (!location.hash.startsWith(MARK)) return null;
  const code = location.hash.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/");
  history.replaceState(null, "", location.pathname + location.search);
  const bytes = Uint8Array.from(atob(code), (byte) => byte.charCodeAt(0));
  return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
}
