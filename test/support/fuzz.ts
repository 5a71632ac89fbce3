import * as fc from "fast-check";

const seconds = Number(process.env.FUZZ_SECONDS ?? 0);

/** Checks a property in a quick seeded run. With FUZZ_SECONDS=60, it runs for that long from a new seed. */
export function fuzz(property, numRuns = 200) {
  const long = { numRuns: 1e9, plugins: [fc.interruptAfterTimeLimit(seconds * 1000)] };
  return fc.assert(property, seconds ? long : { seed: 3, numRuns });
}

/** The timeout of a test that calls `fuzz` once. */
export const FUZZ_TIMEOUT = (seconds + 180) * 1000;

/** Names that trip code which forgets that they are only names. */
export const awkwardName = fc.oneof(
  fc.constantFrom("a", "b", "c", "__proto__", "constructor", "toString", "length", "0", "$eq", "$$x", "a.b", "", "é"),
  fc.string({ maxLength: 5 }),
);

const scalar = fc.oneof(
  fc.constantFrom(null, true, false, "", "{a}", "$&", "null", "1.0", "a: b", "# c", "x\ny"),
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
  fc.string({ unit: "grapheme", maxLength: 8 }),
);

const objectOf = (value) => fc.array(fc.tuple(awkwardName, value), { maxLength: 4 }).map(Object.fromEntries);

export const { value: jsonValue } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie("value"), { maxLength: 3 }), objectOf(tie("value"))),
}));

export const jsonObject = objectOf(jsonValue);
