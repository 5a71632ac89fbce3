/** JSON Pointers: https://www.rfc-editor.org/rfc/rfc6901 */

/** `/inputSchema/properties/n` */
export function pointerTo(keys: readonly (string | number)[]): string {
  return keys.map((key) => `/${escapeKey(String(key))}`).join("");
}

/** The keys after the first `/`, so a `#` in front does no harm. */
export function keysOfPointer(pointer: string): string[] {
  return pointer.split("/").slice(1).map(unescapeKey);
}

export function escapeKey(key: string): string {
  return /[~/]/.test(key) ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key;
}

export function unescapeKey(token: string): string {
  return token.includes("~") ? token.replaceAll("~1", "/").replaceAll("~0", "~") : token;
}
