import { isObject } from "../../system/json.ts";
import { count } from "../../system/words.ts";
import type { Difference } from "../../toolset/treatment.ts";
import { readCases } from "./cases.ts";
import { plainText } from "./description.ts";
import { isPlainlySame } from "./glance.ts";
import { compareCases } from "./kinds.ts";
import type { Pair, Place } from "./place.ts";
import { type Finding, toDifference } from "./rules.ts";
import { DEFINITIONS, rootNode, type SchemaNode } from "./schema-node.ts";
import { isSameJson } from "./values.ts";
import { compareWording, descriptionsIn } from "./wording.ts";

const MOST_DIFFERENCES = 1000;
/** Unions inside `allOf` multiply, so the work is held in proportion to the schemas. */
const STEPS = { atFirst: 100_000, forEachNode: 100 };

interface Shown {
  schema: unknown;
  /** The tool's description. */
  description: string;
  isTypeScript: boolean;
}

/** How the schema that the model got differs in meaning from the one that was sent. It uses no recursion. */
export function compareSchemas(inputSchema: unknown, { schema, description, isTypeScript }: Shown): Difference[] {
  if (isSameJson(inputSchema, schema)) return [];
  const [ours, theirs] = [rootNode(isObject(inputSchema) ? inputSchema : {}), rootNode(schema)];
  const hasSameDefinitions = DEFINITIONS.every((key) => isSameJson(ours.keywords[key], theirs.keywords[key]));
  const found = new Map<string, Difference>();
  const compared = new Set<string>();
  const pending: (Pair & { outer?: Place })[] = [{ sent: [ours], shown: [theirs], path: ours.path, role: "root" }];
  let spent = 0;
  let allowed: number | undefined;
  const spend = (steps: number): boolean => {
    spent += steps;
    if (spent < STEPS.atFirst) return true;
    allowed ??= STEPS.atFirst + STEPS.forEachNode * sizeOf([inputSchema, schema]);
    return spent < allowed;
  };
  const ending = (rule: Finding["rule"], says: string): Difference[] => [
    ...found.values(),
    toDifference({ rule, path: ours.path, says }, ours.path),
  ];

  for (const { sent, shown, path, role, within, outer } of pending) {
    const before = readCases(sent, spend);
    const after = readCases(shown, spend);
    if (!spend(1)) return ending("schema-too-complex", "was changed, and has too many alternatives to compare in full");
    let words: string | undefined;
    const place: Place = {
      path,
      role,
      isTypeScript,
      spend,
      words() {
        words ??= plainText(
          `${role === "root" ? description : (outer?.words() ?? "")}\n${descriptionsIn(after.nodes).join("\n")}`,
        );
        spend(words.length >> 8);
        return words;
      },
      report(finding) {
        if (found.size > MOST_DIFFERENCES || !spend(1)) return;
        const key = `${finding.path} ${finding.rule} ${finding.says}`;
        if (!found.has(key)) found.set(key, toDifference({ ...finding, within: within ?? finding.within }, path));
      },
      descend(inner) {
        const { sent, shown } = inner;
        const isAlike = ({ value }: SchemaNode, at: number): boolean => isPlainlySame(value, shown[at]?.value);
        if (hasSameDefinitions && sent.length === shown.length && sent.every(isAlike)) return;
        const key = `${sent.map(({ id }) => id)} ${shown.map(({ id }) => id)}`;
        if (compared.has(key)) return;
        compared.add(key);
        const parameter = role === "part" ? outer : place;
        pending.push({
          ...inner,
          within: within ?? inner.within,
          outer: inner.role === "part" ? parameter : undefined,
        });
      },
    };
    compareWording(place, before.nodes, after.nodes);
    compareCases(place, before.cases, after.cases);
    if (found.size > MOST_DIFFERENCES) {
      return ending(
        "too-many-differences",
        `differs in over ${count(MOST_DIFFERENCES)} places, and the rest are left out`,
      );
    }
  }
  return spend(0)
    ? [...found.values()]
    : ending("schema-too-complex", "was changed, and is too large to compare in full");
}

/** How many JSON values there are in some values. A long text counts as several. */
function sizeOf(values: unknown[]): number {
  let text = 0;
  for (const value of values) {
    if (typeof value === "string") text += value.length;
    else if (isObject(value) || Array.isArray(value)) for (const inner of Object.values(value)) values.push(inner);
  }
  return values.length + (text >> 8);
}
