/** Tests of one character. The runtime's own engine judges classes and case, which it cannot be slow at. */

/** Takes a code point with the `u` flag, and a UTF-16 unit without it. */
export type CharacterTest = (code: number) => boolean;

const MOST_REMEMBERED = 4096;

/** `source` is a class, an escape or a dot. */
export function characterTest(source: string, flags: string): CharacterTest {
  const regex = new RegExp(source, flags);
  const ascii = new Int8Array(128);
  const others = new Map<number, boolean>();
  return (code) => {
    if (code < 128) {
      ascii[code] ||= regex.test(String.fromCharCode(code)) ? 1 : -1;
      return ascii[code] === 1;
    }
    const fits = others.get(code) ?? regex.test(String.fromCodePoint(code));
    if (others.size < MOST_REMEMBERED) others.set(code, fits);
    return fits;
  };
}

export function literalTest(wanted: number, flags: string): CharacterTest {
  if (!flags.includes("i")) return (code) => code === wanted;
  return characterTest(escapeCharacter(wanted, flags), flags);
}

export function escapeCharacter(code: number, flags: string): string {
  const digits = code.toString(16).padStart(4, "0");
  return flags.includes("u") ? `\\u{${digits}}` : `\\u${digits}`;
}

/** The character after a place or, going back, before it. -1 at the text's edge. */
export function characterAt(text: string, at: number, back: boolean, isUnicode: boolean): number {
  if (back ? at <= 0 : at >= text.length) return -1;
  const unit = text.charCodeAt(back ? at - 1 : at);
  if (!isUnicode || unit < 0xd800 || unit > 0xdfff) return unit;
  const point = text.codePointAt(back ? at - 2 : at) ?? 0;
  return point > 0xffff ? point : unit;
}

/** How far a character moves the place. */
export function stride(code: number, back: boolean): number {
  return (code > 0xffff ? 2 : 1) * (back ? -1 : 1);
}

export function isLineEnd(code: number): boolean {
  return code === 0x0a || code === 0x0d || code === 0x2028 || code === 0x2029;
}
