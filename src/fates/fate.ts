import { isForModel } from "../clients/rules/visibility.ts";
import { fullName } from "../model/calls.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { byFrontName } from "../toolset/front-names.ts";
import type { ListedTool } from "../toolset/listed-server.ts";
import { CHANGES, type Change, type Difference, type ModelTool, type Treatment } from "../toolset/treatment.ts";
import { compareDefinitions } from "./compare.ts";

/** What became of one tool in one client, as `--json` prints it. */
export type ToolFate = {
  /** `key___tool` for a server of an upstream file, else the tool's own name. */
  name: string;
  server: string;
  shown_as: string | null;
  changes: Change[];
  /** The `message` of each of the `details`. */
  differences: string[];
  details: Difference[];
  /** The size of its name, description and schema as the model gets them, in compact JSON. */
  definition_bytes: number;
  /** Whether those bytes are in every request, or come only once the model has looked the tool up. */
  in_prompt: boolean;
};

export const CHANGE_NAMES = Object.keys(CHANGES) as [Change, ...Change[]];
/** Programs compare a tool's `changes` as a list, and there `renamed` comes straight after `dropped`. */
const LISTING_ORDER = [...new Set<Change>(["dropped", "renamed", ...CHANGE_NAMES])];

/** The fate of each tool, in the same order. */
export function judgeTreatments(treatments: readonly Treatment[]): ToolFate[] {
  const names = reportedNames(treatments.map(({ tool }) => tool));
  return treatments.map((treatment, at): ToolFate => {
    const { tool, shown } = treatment;
    const details = allDifferences(treatment);
    return {
      name: names[at] ?? tool.name,
      server: tool.server.key,
      shown_as: shown ? fullName(shown) : null,
      changes: LISTING_ORDER.filter((change) => details.some((detail) => detail.change === change)),
      differences: details.map(({ message }) => message),
      details,
      definition_bytes: shown ? Buffer.byteLength(definitionText(shown)) : 0,
      in_prompt: shown?.via === "prompt",
    };
  });
}

/** All that a model gets of a tool. */
export function definitionText(shown: ModelTool): string {
  return stringifyJson({ name: fullName(shown), description: shown.description, schema: shown.schema });
}

function allDifferences({ tool, shown, differences }: Treatment): Difference[] {
  const path = "/_meta/ui/visibility";
  const isForApps = !isForModel(tool.definition);
  if (!shown) {
    const message = "kept from the model, as its _meta.ui.visibility asks";
    if (isForApps) return [{ change: "hidden", rule: "app-only-hidden", path, message }];
    const unexplained: Difference = {
      change: "dropped",
      rule: "never-shown",
      path: "",
      message: "fetched, but never shown to the model",
    };
    return differences.length > 0 ? differences : [unexplained];
  }
  const exposed: Difference = {
    change: "exposed",
    rule: "app-only-exposed",
    path,
    message: "shown to the model, though its _meta.ui.visibility leaves the model out",
    fix: "List this tool only to clients that declare the io.modelcontextprotocol/ui extension.",
  };
  return [...differences, ...(isForApps ? [exposed] : []), ...compareDefinitions(tool, shown)];
}

/** The names that the front gives these tools, so that one name serves in every report. */
export function reportedNames(tools: readonly ListedTool[]): string[] {
  const prefixed = tools.flatMap(({ server: { prefix }, name }) => (prefix === undefined ? [] : { prefix, name }));
  const names = new Map([...byFrontName(prefixed)].map(([whole, { prefix, name }]) => [`${prefix} ${name}`, whole]));
  return tools.map(({ server, name }) => names.get(`${server.prefix} ${name}`) ?? name);
}
