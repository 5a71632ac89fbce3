import { isObject, type JsonObject } from "../../system/json.ts";
import { pointerTo } from "../../system/pointer.ts";
import type { EraListed, ListedTool } from "../../toolset/listed-server.ts";
import { pathTo, refResolver, subschemasOf } from "../../toolset/schema/subschemas.ts";
import type { Difference, Treatment } from "../../toolset/treatment.ts";
import type { ToolRules } from "../types.ts";
import { dropped, loseAll, loseToCulprits, onceConnected, settleCollisions, taskRefusal } from "./losses.ts";
import { parsedCopy, parsedInput } from "./parsed-copy.ts";
import { placeText } from "./place.ts";
import { listingFlaws, pageFlaws } from "./sdk-listing.ts";

/** Its own tools that a headless run turns off. It then hides any server's tool of the same name too. */
const TURNED_OFF = new Set([
  ...["activate_skill", "ask_user", "exit_plan_mode", "replace", "run_shell_command", "web_fetch", "write_file"],
  ...["write_todos", "list_background_processes", "read_background_output"],
]);

/** It adds this parameter to every tool, over any of the same name. */
const WAIT_FOR_PREVIOUS = {
  type: "boolean",
  description:
    "Set to true to wait for all previously requested tools in this turn to complete before starting. Set to false (or omit) to run in parallel. Use true when this tool depends on the output of previous tools.",
};

export const geminiRules: ToolRules = {
  basis: { kind: "measured", source: "Gemini CLI 0.72.0" },
  api: "gemini",
  speaksModern: false,
  ownTools: 8,
  declares: ["roots"],
  instructionsKept: Number.POSITIVE_INFINITY,
  treat: (servers) =>
    settleCollisions(
      servers.flatMap((server) => onceConnected(server, false, treatListing)),
      "last",
    ),
};

export function geminiName(server: string, tool: string): string {
  const name = `${server}_${tool}`.replace(/^(mcp_)?/, "mcp_").replace(/[^\w.:-]/g, "_");
  return name.length > 63 ? `${name.slice(0, 30)}...${name.slice(-30)}` : name;
}

function treatListing(tools: ListedTool[], { pages: [firstPage = { tools: [] }] }: EraListed): Treatment[] {
  const fetched = tools.filter(({ page }) => page === 0);
  const message = "never fetched: the client asks only for the first page of tools";
  const unfetched = dropped("first-page-only", "", message, "List every tool on one page.");
  return [...treatPage(fetched, firstPage), ...loseAll(tools.slice(fetched.length), [unfetched])];
}

function treatPage(tools: ListedTool[], page: JsonObject): Treatment[] {
  const flaws = pageFlaws(page);
  if (flaws.length > 0) return loseAll(tools, flaws);
  const checked = tools.map((tool) => [tool, listingFlaws(tool.definition)] as const);
  const culprits = new Map(checked.filter(([, found]) => found.length > 0));
  return culprits.size > 0 ? loseToCulprits(tools, culprits) : tools.map(treatTool);
}

function treatTool(tool: ListedTool): Treatment {
  const name = geminiName(tool.server.key, tool.name);
  const refusal = nameRefusal(tool, name);
  if (refusal) return { tool, differences: [refusal] };
  const input = parsedInput(tool.definition);
  const properties = { ...input.properties, wait_for_previous: WAIT_FOR_PREVIOUS };
  const schema = parsedCopy({ ...input, properties }, { fields: spellNullable });
  const shown = { name, description: String(tool.definition.description ?? ""), schema, via: "prompt" } as const;
  return { tool, shown, differences: [...taskRefusal(tool), ...endlessValidation(input)] };
}

function nameRefusal({ server: { key }, name }: ListedTool, shownAs: string): Difference | undefined {
  if (name === "") return dropped("empty-name", "/name", "its name is empty", "Give the tool a name.");
  // Trusting a server allows the names that start like this, and a headless run hides all that is not allowed.
  const trusted = `mcp_${key}_`;
  if (!shownAs.startsWith(trusted)) {
    const message =
      "hidden in a headless run (gemini -p): the client rewrites the server's key in its name, so that trusting the server does not cover it";
    const fix =
      "Give the server a key of up to 25 of A-Z, a-z, 0-9, _ and -, other than mcp and not starting with mcp_.";
    return dropped("server-key", "", message, fix);
  }
  if (!TURNED_OFF.has(shownAs.slice(trusted.length))) return undefined;
  const message = "hidden in a headless run (gemini -p), with the client's own tool of the same name";
  return dropped("built-in-name", "/name", message, "Give the tool another name.");
}

/** `["string", "null"]` becomes `nullable`, in any object at all, a `default` too. */
function spellNullable(object: JsonObject): JsonObject {
  const { type } = object;
  if (!Array.isArray(type) || type.length !== 2 || !type.includes("null")) return object;
  const other: unknown = type[1 - type.indexOf("null")];
  return typeof other === "string" ? { ...object, type: other, nullable: true } : object;
}

/** It validates arguments before a call, which overflows its stack if the root of the schema refers to itself. */
function endlessValidation(schema: JsonObject): Difference[] {
  if (schema.$ref === undefined && schema.allOf === undefined) return [];
  const subschemas = subschemasOf(schema);
  const resolve = refResolver(subschemas);
  const applied = new Set<unknown>([schema]);
  for (const each of applied) {
    if (!isObject(each)) continue;
    const target = resolve(each.$ref);
    const looping = target === schema && subschemas.find((subschema) => subschema.schema === each);
    if (looping) {
      const place = ["inputSchema", ...pathTo(looping), "$ref"];
      const message = `${placeText(place)} leads back to the root, so the client's check of the arguments never ends`;
      return [{ change: "uncallable", rule: "endless-ref", path: pointerTo(place), message, fix: "Remove the $ref." }];
    }
    for (const next of [target, each.allOf].flat()) applied.add(next);
  }
  return [];
}
