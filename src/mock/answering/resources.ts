import type { ReadResourceResult } from "@modelcontextprotocol/server";
import { uriVariables } from "../../match/uri-template.ts";
import { Budget } from "../../system/budget.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import type { Resources } from "../../toolset/types.ts";
import type { MockResource, MockTemplate } from "../config.ts";
import { textOrBlob } from "../schema/content.ts";
import type { ResourceBody } from "../schema/response.ts";
import { respond } from "./respond.ts";
import type { MockState } from "./state.ts";
import { AS_WRITTEN, type Filler } from "./template.ts";

export function mockResources(state: MockState): Resources {
  return {
    list: () => state.resources.list(),
    templates: () => state.templates.list(),
    async read(uri, context) {
      const found = find(state, uri);
      if (!found) return undefined;
      const { entry, variables } = found;
      const { mimeType } = entry.listed;
      const updated = state.updated.get(uri);
      if (updated) return readResult(uri, { mimeType, ...updated }, AS_WRITTEN);
      const { response = {}, fill } = await respond(entry, variables, state, context);
      if (response.result) return response.result;
      const { text, json, blob, file, contents } = response;
      if ((text ?? json ?? blob ?? file ?? contents) !== undefined)
        return readResult(uri, { mimeType, ...response }, fill);
      return readResult(uri, { mimeType, text: "uri" in entry.listed ? "" : stringifyJson(variables) }, AS_WRITTEN);
    },
  };
}

function find(
  state: MockState,
  uri: string,
): { entry: MockResource | MockTemplate; variables: JsonObject } | undefined {
  const resource = state.resources.find(uri);
  if (resource) return { entry: resource, variables: {} };
  const budget = new Budget(uri);
  for (const { uriTemplate } of state.templates.list()) {
    const entry = state.templates.find(uriTemplate);
    const variables = matchUriTemplate(uriTemplate, uri, budget);
    if (entry && variables) return { entry, variables };
  }
  return undefined;
}

/** `uriVariables` wants every query variable, in order, and decodes nothing. RFC 6570 lets each be left out. */
export function matchUriTemplate(template: string, uri: string, budget = new Budget(uri)): JsonObject | undefined {
  const [, base = template, query] = /^([^?]*)\{\?([^{}]*)\}$/.exec(template) ?? [];
  const cut = query === undefined ? -1 : uri.indexOf("?");
  const matched = uriVariables(base, cut === -1 ? uri : uri.slice(0, cut), budget);
  if (!matched) return undefined;
  const names = query?.split(",").map((name) => name.trim()) ?? [];
  return Object.fromEntries([
    ...Object.entries(matched).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map(decoded) : decoded(value),
    ]),
    ...[...new URLSearchParams(cut === -1 ? "" : uri.slice(cut))].filter(([name]) => names.includes(name)),
  ]);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function readResult(uri: string, body: ResourceBody, fill: Filler): ReadResourceResult {
  if (body.contents) return { contents: fill.text(body.contents) };
  if (body.json === undefined) return { contents: [{ uri, ...fill.text(textOrBlob(body)) }] };
  return {
    contents: [{ uri, mimeType: body.mimeType ?? "application/json", text: stringifyJson(fill.json(body.json)) }],
  };
}
