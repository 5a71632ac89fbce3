import type { Prompt, Resource, ResourceTemplateType } from "@modelcontextprotocol/server";
import type * as z from "zod";
import { catalogTools } from "../catalog/source.ts";
import type { Matcher } from "../match/match.ts";
import { isObject } from "../system/json.ts";
import type { Fault } from "../toolset/fault.ts";
import type { Eras } from "../toolset/listed-server.ts";
import { findTool } from "../toolset/listing.ts";
import type { Tool, ToolDefinition } from "../toolset/types.ts";
import type { ConfigSchema } from "./schema/config.ts";
import type { EntrySchemas } from "./schema/entries.ts";
import type { Effects, PromptResponse, ResourceResponse, ToolResponse } from "./schema/response.ts";
import { isVerbatim } from "./tool-entry.ts";

/** A config as it is written, for those who build one in code. */
export type MockConfigInput = z.input<ConfigSchema>;

/** One response, or several that are given in turn. */
export interface Turns<Response> {
  response?: Response;
  responses?: readonly Response[];
  cycle?: boolean;
  literal?: boolean;
}

/** How a tool, prompt or resource answers. */
export interface Script<Response> extends Turns<Response> {
  cases?: readonly (Turns<Response> & { when?: Matcher; fingerprint?: string; sameValue?: boolean })[];
  ask?: Effects["ask"];
  unmatched?: "default" | "error";
  absent?: boolean;
  validate?: boolean;
  complete?: Record<string, string[]>;
}

/** A tool, prompt or resource. `key` is its name or URI, and `listed` is what a listing shows. */
export interface Entry<Listed, Response> {
  key: string;
  listed: Listed;
  script: Script<Response>;
}

export type MockTool = Entry<Tool, ToolResponse> & { builtIn?: boolean };
export type MockPrompt = Entry<Prompt, PromptResponse>;
export type MockResource = Entry<Resource, ResourceResponse> & { updateEveryMs?: number };
export type MockTemplate = Entry<ResourceTemplateType, ResourceResponse>;

/** A config that has been checked, with its files read. It is never changed, so servers can share it. */
export interface MockConfig {
  name?: string;
  version?: string;
  instructions?: string;
  unmatched?: "default" | "error";
  validate?: boolean;
  literal?: boolean;
  seed?: number | string;
  /** Whether it starts from the built-in tools. */
  extends?: "builtin";
  tools: readonly MockTool[];
  prompts: readonly MockPrompt[];
  resources: readonly MockResource[];
  templates: readonly MockTemplate[];
  faults: readonly Fault[];
  asListed?: Eras & { serve?: boolean };
}

type Checked<Kind extends keyof EntrySchemas> = z.output<ReturnType<EntrySchemas[Kind]>>;

export function buildConfig(checked: z.output<ConfigSchema>): MockConfig {
  const { tools = [], prompts = [], resources = [], resourceTemplates = [], faults = [], ...settings } = checked;
  const readable = [...resources, ...resourceTemplates];
  const { seed } = settings;
  return {
    ...settings,
    tools: settings.extends ? overBuiltIn(tools) : tools.map((entry) => buildTool(entry)),
    prompts: prompts.map(buildPrompt),
    resources: readable.flatMap((entry) => buildResource(entry, entry.uri, (uri) => ({ uri }))),
    templates: readable.flatMap((entry) => buildResource(entry, entry.uriTemplate, (uriTemplate) => ({ uriTemplate }))),
    faults: seed === undefined ? faults : faults.map((fault, at) => ({ seed: `${seed}/${at}`, ...fault })),
  };
}

function overBuiltIn(entries: readonly Checked<"tool">[]): MockTool[] {
  const builtIn = catalogTools();
  const given = new Map(entries.map((entry) => [entry.name, entry]));
  const merged = builtIn.map((tool): MockTool => {
    const entry = given.get(tool.definition.name);
    return {
      ...(entry ? buildTool(entry, tool) : { key: tool.definition.name, listed: tool, script: {} }),
      builtIn: true,
    };
  });
  return merged.concat(entries.filter(({ name }) => !findTool(builtIn, name)).map((entry) => buildTool(entry)));
}

function buildTool(entry: Checked<"tool">, base?: Tool): MockTool {
  const written = base ? { ...base.definition, ...entry.definition } : entry.definition;
  if (!isVerbatim(entry.definition)) {
    // The protocol requires an input schema of this type.
    const schema = isObject(written.inputSchema) ? written.inputSchema : { properties: {} };
    if (schema.type !== "object") written.inputSchema = { ...schema, type: "object" };
  }
  const { tags } = written;
  const listed: Tool = {
    ...base,
    // A verbatim definition may break this type on purpose.
    definition: written as ToolDefinition,
    ...(entry.target !== undefined && { target: entry.target }),
    ...(Array.isArray(tags) && { tags: tags.filter((tag) => typeof tag === "string") }),
  };
  return { key: entry.name, listed, script: entry };
}

function buildPrompt(entry: Checked<"prompt">): MockPrompt {
  const { name, text, messages, definition } = entry;
  const hasBody = (text ?? messages) !== undefined;
  return {
    key: name,
    listed: { ...definition, name, ...(entry.arguments && { arguments: entry.arguments }) },
    script: hasBody ? { ...entry, response: { text, messages } } : entry,
  };
}

/** A resource or a template, or nothing if the entry is the other kind and so has no `key`. */
function buildResource<Address>(
  entry: Checked<"resource">,
  key: string | undefined,
  address: (key: string) => Address,
) {
  if (key === undefined) return [];
  const { definition, name = key, text, json, blob, file, contents, updateEveryMs } = entry;
  const mimeType = definition.mimeType ?? (json === undefined ? file?.mimeType : "application/json");
  const hasBody = (text ?? json ?? blob ?? file ?? contents) !== undefined;
  return {
    key,
    listed: { ...address(key), ...definition, name, ...(typeof mimeType === "string" && { mimeType }) },
    script: hasBody ? { ...entry, response: { text, json, blob, file, contents } } : entry,
    updateEveryMs,
  };
}
