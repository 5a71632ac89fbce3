/** What json-schema-faker would spend on a pattern. It reads patterns in its own loose way, which this follows. */

const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]?|\{(\d+)(?:,(\d*))?\}|./gs;
/** It repeats a part at most this many times more than it must. */
const EXTRA_REPEATS = 5;

/** An upper bound on the characters that it handles to make one text. */
export function generationCost(pattern: string): number {
  const outer: number[] = [];
  let [before, last, parsing] = [0, 0, pattern.length];
  for (const [token, least, most] of pattern.matchAll(TOKEN)) {
    if (least !== undefined) last *= Math.max(1, Number(least) + (most === undefined ? 0 : EXTRA_REPEATS));
    else if (token === "*" || token === "+") last *= EXTRA_REPEATS;
    else if (token === "(") {
      outer.push(before + last);
      [before, last] = [0, 0];
    } else if (token === ")") [before, last] = [outer.pop() ?? 0, before + last + 1];
    else [before, last] = [before + last, 1];
    for (const [, low = "", high = ""] of token.matchAll(/(?=(.)-(.))/gs))
      parsing += Math.max(0, high.charCodeAt(0) - low.charCodeAt(0)) / 8;
  }
  // Infinity times an empty part is no number.
  return outer.reduce((sum, size) => sum + size, parsing + before + last) || (pattern ? Infinity : 0);
}

/** An upper bound on the steps that `RegExp` takes to test a name, which is all that can be done about them. */
export function testingCost(pattern: string, nameLength: number): number {
  const shape = pattern.replace(TOKEN, (token) => (/^(\\\D|\[)/.test(token) ? "a" : token));
  if (/\)[*+{]|\\\d/.test(shape)) return Infinity;
  const repeats = shape.match(/[*+{]/g)?.length ?? 0;
  const choices = shape.split("(").reduce((ways, part) => ways * part.split("|").length, 1);
  const options = 2 ** (shape.match(/(?<!\()\?/g)?.length ?? 0);
  return pattern.length * choices * options * (nameLength + 1) ** (repeats + (shape.startsWith("^") ? 0 : 1));
}
