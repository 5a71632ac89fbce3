import { fullName } from "../model/calls.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { clip, count } from "../system/words.ts";
import type { ListedTool } from "../toolset/listed-server.ts";
import type { Change, Difference, ModelTool } from "../toolset/treatment.ts";
import { describeChange, diffJson } from "./json-diff.ts";

/** How the definition that the model got differs from the one that the server sent. */
export function compareDefinitions({ name, definition }: ListedTool, shown: ModelTool): Difference[] {
  const shownAs = fullName(shown);
  const found: Found[] = [
    ...(shownAs.endsWith(name) ? [] : [["renamed", `name: ${shownAs}`] satisfies Found]),
    ...descriptionChanges(typeof definition.description === "string" ? definition.description : "", shown),
    ...schemaChanges(definition, shown),
  ];
  return found.map(([change, message]) => ({ change, rule: change, path: "", message }));
}

type Found = [Change, string];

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

function descriptionChanges(written: string, { description, via }: ModelTool): Found[] {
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

function schemaChanges({ inputSchema }: JsonObject, { schema, description, via }: ModelTool): Found[] {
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
