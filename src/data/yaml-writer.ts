// js-yaml, which reads our YAML, cannot write it: on Node its writer overflows the stack on a text of some megabytes.
import { type ScalarTag, stringify } from "yaml";
import { ExactNumber } from "../system/exact-number.ts";

const EXACT_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => new ExactNumber(text),
  stringify: ({ value }) => String(value),
};

/** Text that would not read back the same without quotes: the merge key, and white space alone. */
const NEEDS_QUOTES = /^(<<|\s+)$/;
const QUOTED_TEXT: ScalarTag = {
  tag: "tag:yaml.org,2002:str",
  default: true,
  test: NEEDS_QUOTES,
  identify: (value) => typeof value === "string" && NEEDS_QUOTES.test(value),
  resolve: (text) => text,
  stringify: ({ value }) => JSON.stringify(value),
};

/** Writes YAML with no anchors and no folded lines. An `ExactNumber` keeps its digits. */
export function stringifyYaml(value: unknown): string {
  return stringify(value, { aliasDuplicateObjects: false, lineWidth: 0, customTags: [EXACT_NUMBER, QUOTED_TEXT] });
}
