import { expect, test } from "bun:test";
import { UriTemplate } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { uriVariables } from "../../src/match/uri-template.ts";
import { Budget } from "../../src/system/budget.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const value = fc.string({ unit: fc.constantFrom(..."xy-/,.&é ", "%20", "%C3%A9"), maxLength: 4 });
const after = (start) => value.map((text) => start + text);

/** Parts of a template, each with a text that may fit it. */
const part = fc.oneof(
  fc.constantFrom(["/", "/"], ["-", "-"], [".", "."], [" ", " "], [" ", "%20"], ["/é", "/%C3%A9"], ["(", "("]),
  fc.tuple(fc.constantFrom("{a}", "{b}", "{c*}", "{+d}", "{#e}", "{f, g}"), value),
  fc.tuple(fc.constantFrom("{/h}", "{/i*}"), after("/")),
  fc.tuple(fc.constantFrom("{.j}", "{.k*}"), after(".")),
  fc.tuple(fc.constant("{?l,m}"), after("?l=1&m=")),
  fc.tuple(fc.constant("{&n*}"), after("&n=")),
);

test(
  "a URI has the variables that the SDK finds in it",
  () => {
    const agrees = (parts) => {
      const [template, uri] = [0, 1].map((side) => parts.map((pair) => pair[side]).join(""));
      expect(uriVariables(template, uri, new Budget()) ?? null).toEqual(new UriTemplate(template).match(uri));
    };
    fuzz(fc.property(fc.array(part, { maxLength: 5 }), agrees), 2000);
  },
  FUZZ_TIMEOUT,
);
