import { fullName } from "../../model/calls.ts";
import type { ModelTool } from "../../model/types.ts";
import { isObject } from "../../system/json.ts";
import { clip, count } from "../../system/words.ts";
import type { ToolDefinition } from "../../toolset/types.ts";
import { describeChange, diffJson } from "../output/json-diff.ts";

export const CHANGES = ["dropped", "renamed", "truncated", "rewritten", "extended"] as const;
export type Change = (typeof CHANGES)[number];

/** What a client made of one of the user's tools. */
export type ToolFate = {
  name: string;
  shown_as: string | null;
  /** `rewritten`: a part of the definition was removed or replaced. `extended`: something was added. */
  changes: Change[];
  differences: string[];
  /** The size of its name, description and schema as the model gets them, in compact JSON. */
  definition_bytes: number;
  /** Whether those bytes are in every request, or come only once the model has looked the tool up. */
  in_prompt: boolean;
};

export function compareDefinitions(served: ToolDefinition, shown: ModelTool | undefined, whyDropped: string): ToolFate {
  const { name } = served;
  if (!shown) {
    return {
      name,
      shown_as: null,
      changes: ["dropped"],
      differences: [whyDropped],
      definition_bytes: 0,
      in_prompt: false,
    };
  }
  const shownAs = fullName(shown);
  const found: Difference[] = [
    ...(shownAs.endsWith(name) ? [] : [["renamed", `name: ${shownAs}`] satisfies Difference]),
    ...descriptionChanges(served.description ?? "", shown),
    ...schemaChanges(served, shown),
  ];
  return {
    name,
    shown_as: shownAs,
    changes: CHANGES.filter((change) => found.some(([kind]) => kind === change)),
    differences: found.map(([, difference]) => difference),
    definition_bytes: Buffer.byteLength(
      JSON.stringify({ name: shownAs, description: shown.description, schema: shown.schema }),
    ),
    in_prompt: shown.via === "prompt",
  };
}

type Difference = [Change, string];

/** The length of the longest start of `text` that `shown` contains. */
export function keptLength(text: string, shown: string): number {
  let [kept, lost] = [0, text.length + 1];
  while (lost - kept > 1) {
    const length = (kept + lost) >> 1;
    if (shown.includes(text.slice(0, length))) kept = length;
    else lost = length;
  }
  return kept;
}

function descriptionChanges(written: string, { description, via }: ModelTool): Difference[] {
  const text = written.trim();
  const kept = keptLength(text, description);
  if (kept === text.length) {
    const added = description.replace(text, "").trim();
    // Code mode always appends the tool's declaration.
    return added === "" || via === "code" ? [] : [["extended", `+ description: ${JSON.stringify(clip(added, 120))}`]];
  }
  if (description.includes(text.slice(-40))) {
    const [from, to] = [text, description.slice(description.indexOf(text.slice(0, kept)))].map((each) =>
      JSON.stringify(clip(each.slice(kept), 40)),
    );
    return [["rewritten", `~ description, after ${count(kept)} characters: ${from} became ${to}`]];
  }
  return [["truncated", `description: ${count(kept)} of ${count(text.length)} characters kept`]];
}

function schemaChanges({ inputSchema }: ToolDefinition, { schema, description, via }: ModelTool): Difference[] {
  if (via !== "code") {
    return diffJson(inputSchema, schema ?? {}).map((change) => [
      change.kind === "added" ? "extended" : "rewritten",
      describeChange(change),
    ]);
  }
  const declaration = description.slice(description.lastIndexOf("declare const"));
  const lost = constraintsIn(inputSchema).filter(([, text]) => !declaration.includes(text));
  return lost.map(([path]) => ["rewritten", `- ${path} (not in its TypeScript declaration)`]);
}

const CONSTRAINTS = /^(pattern|format|default|multipleOf|(exclusiveM|m)(in|ax)imum|m(in|ax)(Length|Items))$/;

/** Each parameter and constraint of a schema, with the text whose absence shows that it was lost. */
function constraintsIn(schema: unknown, path = ""): [path: string, text: string][] {
  if (!isObject(schema)) return [];
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return [
    ...Object.keys(schema)
      .filter((key) => CONSTRAINTS.test(key))
      .map((key): [string, string] => [path + key, `${key}: ${JSON.stringify(schema[key])}`]),
    ...properties.flatMap(([name, inner]): [string, string][] => [
      [`${path}properties.${name}`, name],
      ...constraintsIn(inner, `${path}properties.${name}.`),
    ]),
    ...constraintsIn(schema.items, `${path}items.`),
  ];
}
