import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { UserError } from "../../src/system/user-error.ts";
import { globMatcher, splitGlobs } from "../../src/toolset/glob.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

test.each([
  ["get_*", ["get_", "get_a/b.c\nd"], ["Get_a", "xget_a"]],
  ["a?c", ["abc", "a.c", "a/c"], ["ac", "abbc"]],
  ["[a-c_]x", ["bx", "_x"], ["dx", "-x", "x"]],
  ["[!a]", ["b", "!"], ["a", ""]],
  ["[^a-c]", ["d", "^"], ["b"]],
  ["[]a-]", ["]", "a", "-"], ["b"]],
  ["{get,list}_{a*,{b,}}", ["get_ax", "list_b", "get_"], ["get_bx", "put_a"]],
  ["a[0]*", ["a0", "a[0]x"], ["a1"]],
  ["{a}?", ["{a}b"], ["ab"]],
  ["{a,[b*", ["{a,[bc"], ["a"]],
  ["a.b+$\\*", ["a.b+$\\c"], ["axb+$\\", "a.b+$*"]],
  ["f[(]x[)]", ["f(x)"], ["fx"]],
  ["get_(a|b)", ["get_a", "get_b", "get_(a|b)"], ["get_c"]],
  ["*(x)", ["f(x)", "xx"], ["f"]],
  ["!(get_*|list)", ["put", "lists"], ["get_a", "list"]],
  ["a(1|2)?", ["a", "a1", "a2"], ["a3", "a12"]],
  ["a1|a2", ["a1", "a2"], ["a3"]],
  ["a?(b)+(c)@(d|e)", ["acd", "abcce"], ["abd", "abbcd"]],
  ["v[[:digit:]]+", ["v1", "v12"], ["v", "va"]],
  ["*a|*b", ["xa", "xb"], ["ac"]],
])("%j fits %j, and not %j", (glob, fitting, others) => {
  expect([...fitting, ...others].filter(globMatcher([glob]))).toEqual(fitting);
});

test.each(["[[:odd:]]", '"a*"'])("%s is refused", (glob) => {
  expect(() => globMatcher(["fine", glob])).toThrow(UserError);
});

test("a list is split at the commas outside braces and brackets", () => {
  expect(splitGlobs("a,{b,{c,d}}*,[,;],{e,f")).toEqual(["a", "{b,{c,d}}*", "[,;]", "{e", "f"]);
});

test("a glob that makes a backtracking matcher run for years is answered", () => {
  const fits = globMatcher([`${"*a".repeat(30)}b`, `${"{a,aa}".repeat(50)}*b`]);
  expect([fits("a".repeat(10_000)), fits(`${"a".repeat(10_000)}b`)]).toEqual([false, true]);
});

test(
  "a glob fits what the same regular expression fits",
  async () => {
    const regexes = { a: "a", b: "b", "*": ".*", "?": ".", "[ab]": "[ab]", "[!a]": "[^a]", "{a*,bb,}": "(a.*|bb|)" };
    const parts = fc.array(fc.constantFrom(...Object.keys(regexes)), { maxLength: 5 });
    const name = fc.string({ unit: fc.constantFrom("a", "b", "/"), maxLength: 6 });
    const agrees = (glob, text) => {
      const regex = new RegExp(`^${glob.map((part) => regexes[part]).join("")}$`);
      expect(globMatcher([glob.join("")])(text)).toBe(regex.test(text));
    };
    await fuzz(fc.property(parts, name, agrees), 5000);
  },
  FUZZ_TIMEOUT,
);

test("a glob of stars reads a name of any length", () => {
  const name = `${"a".repeat(5_000_000)}b`;
  expect(["a*a*b", "a*b*a", "*ab*b"].map((glob) => globMatcher([glob])(name))).toEqual([true, false, false]);
});

test.each([
  ["groups that repeat inside each other", `${"+(".repeat(12)}a${")".repeat(12)}b`, "a".repeat(60)],
  ["a huge name", "*?b", "a".repeat(5_000_000)],
  ["a huge glob", "{a,b}".repeat(3000), "a"],
])("%s: matching stops at a limit, and is no miss", (_, glob, name) => {
  expect(() => globMatcher([glob])(name)).toThrow(
    /the tool pattern .* stopped at the limit of [\d,]+ (steps|characters)/,
  );
});
