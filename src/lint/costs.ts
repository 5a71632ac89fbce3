import type { RuledClient } from "../clients/types.ts";
import { definitionText, type ToolFate } from "../fates/fate.ts";
import { fullName } from "../model/calls.ts";
import { groups } from "../system/groups.ts";
import { estimatedTokens } from "../toolset/footprint.ts";
import { eraMet, type ListedServer } from "../toolset/listed-server.ts";
import type { ModelTool, Treatment } from "../toolset/treatment.ts";

export interface Cost {
  /** In every request, from the first. */
  up_front_tokens: number;
  /** In a request once the model has looked everything up. It includes what is up front. */
  looked_up_tokens: number;
}

export type ToolCost = { tool: string } & Cost;
export type ServerCost = { server: string; instructions_tokens: number; tools: ToolCost[] } & Cost;
/** Each figure is the sum of those beneath it. */
export type ClientCost = { servers: ServerCost[] } & Cost;

export const TOKEN_ESTIMATE =
  "Tokens are estimated as characters / 4, which is too few for Chinese, Japanese or Korean.";

/** What the model of one client gets of each server. `fates` are those of `treatments`, in the same order. */
export function costsIn(
  client: RuledClient,
  servers: readonly ListedServer[],
  treatments: readonly Treatment[],
  fates: readonly ToolFate[],
): ClientCost {
  const placed = treatments.map(({ tool, shown }, at) => ({
    key: tool.server.key,
    cost: { tool: fates[at]?.name ?? tool.name, ...toolCost(shown) },
  }));
  const byServer = new Map(groups(placed, ({ key }) => key).map((group) => [group[0].key, group]));
  const costs = servers
    .filter(({ failure }) => failure === undefined)
    .map((server): ServerCost => {
      const tools = byServer.get(server.key)?.map(({ cost }) => cost) ?? [];
      const instructions = estimatedTokens(instructionsShown(client, server));
      return { server: server.key, ...sum(tools, instructions), instructions_tokens: instructions, tools };
    });
  return { ...sum(costs), servers: costs };
}

function toolCost(shown: ModelTool | undefined): Cost {
  if (!shown) return { up_front_tokens: 0, looked_up_tokens: 0 };
  const definition = estimatedTokens(definitionText(shown));
  if (shown.via === "prompt") return { up_front_tokens: definition, looked_up_tokens: definition };
  // A tool search comes with a list of the names, one a line. Code mode names no tool until a script asks.
  const name = shown.via === "search" ? estimatedTokens(`${fullName(shown)}\n`) : 0;
  return { up_front_tokens: name, looked_up_tokens: name + definition };
}

function instructionsShown(client: RuledClient, server: ListedServer): string {
  const instructions = eraMet(server, client.speaksModern)?.opening.instructions;
  return typeof instructions === "string" ? instructions.slice(0, client.instructionsKept ?? 0) : "";
}

function sum(costs: readonly Cost[], start = 0): Cost {
  return {
    up_front_tokens: costs.reduce((total, cost) => total + cost.up_front_tokens, start),
    looked_up_tokens: costs.reduce((total, cost) => total + cost.looked_up_tokens, start),
  };
}
