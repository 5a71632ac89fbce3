import * as fc from "fast-check";

const digits = (least, most) => fc.stringMatching(new RegExp(`^[1-9][0-9]{${least - 1},${most - 2}}[1-9]$`));
const signed = (text) => fc.tuple(fc.constantFrom("", "-"), text).map((parts) => parts.join(""));

/** The text of a number, most of which no double holds. Each is spelt as it must come back. */
export const numberText = fc.oneof(
  fc.constantFrom("9007199254740992", "9007199254740993", "18446744073709551615", "1000000000000000000000", "1e400"),
  signed(digits(16, 40)),
  signed(fc.tuple(digits(2, 12), digits(18, 30)).map((parts) => parts.join("."))),
  fc.integer().map(String),
);

const key = fc.oneof(
  fc.constantFrom("__proto__", "constructor", "_meta", "type", "", "toJSON"),
  fc.string({ unit: "binary" }),
);
const quoted = (text) => text.map((value) => JSON.stringify(value));

/** Compact JSON text, built without the code under test. Keys are never whole numbers, whose order JavaScript changes. */
export const { value: jsonText, object: objectText } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: "small" },
    numberText,
    fc.constantFrom("null", "true", "false"),
    quoted(fc.oneof(fc.string({ unit: "binary" }), numberText, fc.constantFrom('\\"', "\\", "\ud800", "{a}"))),
    fc.array(tie("value"), { maxLength: 4 }).map((items) => `[${items.join(",")}]`),
    tie("object"),
  ),
  object: fc
    .uniqueArray(fc.tuple(quoted(key.filter((name) => !/^\d+$/.test(name))), tie("value")), {
      maxLength: 4,
      selector: ([name]) => name,
    })
    .map((fields) => `{${fields.map((field) => field.join(":")).join(",")}}`),
}));
