import { isObject, type JsonObject } from "../../../system/json.ts";
import { clip } from "../../../system/words.ts";
import type { ListedTool } from "../../../toolset/listed-server.ts";
import type { Difference, Treatment } from "../../../toolset/treatment.ts";
import type { ToolRules } from "../../types.ts";
import { dropped, onceConnected, settleCollisions } from "../losses.ts";
import { parsedCopy, withoutProto } from "../parsed-copy.ts";
import { wrongValue } from "../sdk-listing.ts";
import { COMBINATORS, flatten } from "./flatten.ts";
import { readListing } from "./listing.ts";
import { refusedInput, refusedOutput } from "./schema-checks.ts";

const LONGEST_NAME = 128;
const LONGEST_DESCRIPTION = { search: 16_384, prompt: 4096 };

export const claudeCodeRules: ToolRules = {
  basis: { kind: "measured", source: "Claude Code 2.1.358" },
  api: "anthropic",
  speaksModern: true,
  ownTools: 12,
  declares: ["roots", "elicitation"],
  instructionsKept: 4096,
  treat(servers) {
    const treatments = servers.flatMap((server) =>
      onceConnected(server, true, (tools, era) => readListing(tools, era, treatTool)),
    );
    // A tool that is kept from the model still holds its name against a later one.
    return settleCollisions(treatments, "first").map(obeyVisibility);
  },
};

export function claudeCodeName(server: string, tool: string): string {
  return `mcp__${server}__${normalised(tool)}`.replace(/[^\w-]/g, "_");
}

export function claudeCodeNameIssue(server: string, tool: string): string | undefined {
  return claudeCodeName(server, tool).length > LONGEST_NAME
    ? `it silently drops a tool whose name, with mcp__ and the server's name before it, is over ${LONGEST_NAME} characters`
    : undefined;
}

function treatTool(tool: ListedTool, definition: JsonObject, isModern: boolean): Treatment {
  const name = claudeCodeName(tool.server.key, tool.name);
  if (name.length > LONGEST_NAME) {
    const message = `its name has ${name.length} characters with mcp__ and the server's key, and the client takes ${LONGEST_NAME}`;
    const fix = `Shorten the name or the key by ${name.length - LONGEST_NAME}.`;
    return { tool, differences: [dropped("name-too-long", "/name", message, fix)] };
  }
  const { inputSchema, outputSchema, description = "", _meta } = definition;
  const sent = parsedCopy(isObject(inputSchema) ? inputSchema : {}, { text: normalised, fields: withoutProto });
  const unmergeable = COMBINATORS.flatMap((key) =>
    sent[key] === undefined || Array.isArray(sent[key]) ? [] : wrongValue(sent[key], ["inputSchema", key], "a list"),
  );
  if (unmergeable.length > 0) return { tool, differences: unmergeable };
  const { schema = sent, note } = flatten(sent) ?? {};
  const refusals = refusedInput(schema, sent);
  if (refusals.length > 0) return { tool, differences: refusals };

  const via = isObject(_meta) && _meta["anthropic/alwaysLoad"] === true ? "prompt" : "search";
  const text = [note, normalised(String(description))].filter(Boolean).join("\n\n");
  return {
    tool,
    shown: { name, description: cut(text, LONGEST_DESCRIPTION[via]), schema, via },
    differences: [...misdirected(tool), ...(isModern ? refusedOutput(outputSchema) : [])],
  };
}

/** It applies NFKC to every string and key, and removes format, private-use and unassigned characters. */
function normalised(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  const cleaned = text.normalize("NFKC").replace(/[\p{Cf}\p{Co}\p{Cn}\p{Cs}]/gu, "");
  return cleaned.normalize("NFKC");
}

function cut(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}… [truncated]`;
}

function misdirected({ name }: ListedTool): Difference[] {
  const called = normalised(name);
  if (called === name) return [];
  const message = `the client normalises its name, and calls the server's ${JSON.stringify(clip(called, 128))} instead`;
  const fix = "Use only A-Z, a-z, 0-9, _ and - in the name.";
  return [{ change: "uncallable", rule: "name-normalised", path: "/name", message, fix }];
}

/** It hides a tool whose visibility leaves out the model, and also one whose visibility it cannot read. */
function obeyVisibility(treatment: Treatment): Treatment {
  const { tool, shown } = treatment;
  const ui = (isObject(tool.definition._meta) ? tool.definition._meta.ui : undefined) ?? {};
  if (!shown) return treatment;
  if (!isObject(ui)) return { tool, differences: wrongValue(ui, ["_meta", "ui"], "an object") };
  const visibility = ui.visibility ?? ["model"];
  if (Array.isArray(visibility)) return visibility.includes("model") ? treatment : { tool, differences: [] };
  return { tool, differences: wrongValue(visibility, ["_meta", "ui", "visibility"], "a list") };
}
