/** Matches URIs as the SDK's `UriTemplate` does, but within a budget: its `RegExp` is slow on `{a}-{b}-{c}-{d}`. */
import { type Budget, limited } from "../system/budget.ts";
import { BoundedRegex, escapeRegex } from "../system/regex/bounded-regex.ts";
import { clip } from "../system/words.ts";

interface Compiled {
  regex: BoundedRegex;
  variables: { name: string; isList: boolean }[];
}

const MOST_COMPILED = 10_000;
const compiled = new Map<string, Compiled>();

/** The template's variables, still encoded, or `undefined` if the URI does not fit. Throws `LimitError` if it cannot tell. */
export function uriVariables(
  template: string,
  uri: string,
  budget: Budget,
): Record<string, string | string[]> | undefined {
  // Most templates are ruled out by how they start.
  if (!uri.startsWith(/^[!-z|~]*/.exec(template)?.[0] ?? "")) return undefined;
  if (compiled.size >= MOST_COMPILED) compiled.clear();
  const ready = compiled.get(template) ?? compile(template);
  compiled.set(template, ready);
  const values = limited(
    () => `Matching the URI against the template ${JSON.stringify(clip(template, 200))}`,
    () => ready.regex.groups(uri, budget),
  );
  if (!values) return undefined;
  return Object.fromEntries(
    ready.variables.map(({ name, isList }, at) => {
      const value = values[at] ?? "";
      return [name, isList && value.includes(",") ? value.split(",") : value];
    }),
  );
}

/** https://www.rfc-editor.org/rfc/rfc6570#section-3.2 */
function compile(template: string): Compiled {
  const variables: Compiled["variables"] = [];
  const source = template.replace(/\{([+#./?&]?)([^}]*)\}|[^{]+|\{.*/gs, (text, operator, list, at: number) => {
    if (typeof list !== "string") return literal(text, at > 0 && at + text.length < template.length);
    const isList = list.includes("*");
    const names = list.split(",").flatMap((name) => name.replaceAll("*", "").trim() || []);
    const isQuery = operator === "?" || operator === "&";
    for (const name of isQuery ? names : [names[0] ?? ""]) variables.push({ name, isList });
    if (isQuery)
      return names.map((name, nth) => `[${nth === 0 ? operator : "&"}]${escapeRegex(name)}=([^&]+)`).join("");
    if (operator === "+" || operator === "#") return "(.+)";
    return `${escapeRegex(operator)}([^/,]+${isList && operator !== "." ? "(?:,[^/,]+)*" : ""})`;
  });
  return { regex: new BoundedRegex(`^${source}$`), variables };
}

/** A space or a letter beyond ASCII may come percent-encoded, unless it only parts two variables, whose values might hold it. */
function literal(text: string, isBetween: boolean): string {
  if (isBetween && !text.includes("/")) return escapeRegex(text);
  return escapeRegex(text).replace(/[^!-~\p{Surrogate}]/gu, (char) => `(?:${char}|${encodeURIComponent(char)})`);
}
