import * as fc from "fast-check";

const atom = fc.constantFrom(..."aaabbA.😀", "[ab]", "[^a]", "\\w", "\\W", "\\s", "\\n", "\\1", "\\2");
const anchor = fc.constantFrom("^", "$", "\\b", "\\B");
const quantifier = fc.constantFrom(
  "",
  "",
  "",
  "*",
  "+",
  "?",
  "*?",
  "+?",
  "??",
  "{2}",
  "{0,2}",
  "{2,}",
  "{1,3}?",
  "{0}",
  "{2,30000}",
);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));

/** Regular expressions with every construct, over few letters. Some are not valid. */
export const { source: regexSource } = fc.letrec((tie) => ({
  source: fc.array(tie("sequence"), { minLength: 1, maxLength: 2 }).map((choices) => choices.join("|")),
  sequence: fc.array(tie("term"), { maxLength: 3 }).map((terms) => terms.join("")),
  term: fc.oneof(
    { maxDepth: 2 },
    joined(atom, quantifier),
    anchor,
    joined(fc.constantFrom("(", "(?:"), tie("source"), fc.constant(")"), quantifier),
    joined(fc.constantFrom("(", "(?=", "(?!", "(?<=", "(?<!"), tie("source"), fc.constant(")")),
  ),
}));

export const regexText = fc.string({ unit: fc.constantFrom(..."aaabbA \n😀"), maxLength: 7 });

export function nativeRegex(source, flags) {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
