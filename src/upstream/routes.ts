import type { Prompt, Resource, ResourceTemplateType } from "@modelcontextprotocol/client";
import type { EventFields } from "../events/schema.ts";
import { uriVariables } from "../match/uri-template.ts";
import { Budget } from "../system/budget.ts";
import { groups } from "../system/groups.ts";
import { byFrontName, byListedName } from "../toolset/front-names.ts";
import { findTool } from "../toolset/listing.ts";
import type { Tool, ToolDefinition } from "../toolset/types.ts";
import type { Forward } from "./forward.ts";
import type { Supervised } from "./supervisor.ts";

export interface Upstream {
  readonly server: Supervised;
  readonly prefix: string;
  readonly forward: Forward;
}

/** Where a front name leads. */
export interface Route<Definition> {
  upstream: Upstream;
  prefix: string;
  /** As the real server knows it. */
  name: string;
  definition: Definition;
}

/** All servers as one. The lists hold what is up; the routes also know what is down, so that a call can be told why. */
export interface Routes {
  tools: readonly Tool[];
  prompts: readonly Prompt[];
  resources: readonly Resource[];
  resourceTemplates: readonly ResourceTemplateType[];
  toolRoutes: ReadonlyMap<string, Route<ToolDefinition>>;
  promptRoutes: ReadonlyMap<string, Route<Prompt>>;
}

export function routesOf(upstreams: readonly Upstream[]): Routes {
  const routed = <Definition extends { name: string }>(listOf: (server: Supervised) => readonly Definition[]) =>
    upstreams.flatMap((upstream) =>
      listOf(upstream.server).map((definition): Route<Definition> => {
        return { upstream, prefix: upstream.prefix, name: definition.name, definition };
      }),
    );
  const isUp = ([, { upstream }]: [string, Route<unknown>]): boolean => upstream.server.client() !== undefined;
  const toolRoutes = byListedName(routed((server) => server.listings().tools));
  const promptRoutes = byFrontName(routed((server) => server.listings().prompts));
  const allListings = upstreams.flatMap(({ server }) => (server.client() ? server.listings() : []));
  return {
    toolRoutes,
    promptRoutes,
    tools: [...toolRoutes].filter(isUp).map(([name, { definition, prefix, upstream, longName }]) => ({
      definition: { ...definition, name },
      target: prefix,
      origin: { server: upstream.server.key, name: definition.name },
      ...(longName !== undefined && { longName }),
    })),
    prompts: [...promptRoutes].filter(isUp).map(([name, { definition }]) => ({ ...definition, name })),
    resources: firstOfEach(
      allListings.flatMap((listings) => listings.resources),
      ({ uri }) => uri,
    ),
    resourceTemplates: firstOfEach(
      allListings.flatMap((listings) => listings.resourceTemplates),
      ({ uriTemplate }) => uriTemplate,
    ),
  };
}

/** A `repair` event for each tool that is newly listed under a changed name, since a client's rules must use that one. */
export function renamings(tools: readonly Tool[], before: readonly Tool[]): EventFields<"repair">[] {
  return tools.flatMap(({ definition: { name }, origin, longName }) => {
    if (!origin || longName === undefined || findTool(before, name)) return [];
    const reason = `Listed as ${name}, since some clients refuse a name as long or with such characters as ${longName}.`;
    return { server: origin.server, method: "tools/list", name: origin.name, reason };
  });
}

/**
 * The servers that may have a resource. URIs are not renamed, since results refer to them: the first server that lists
 * one has it, else the first with a template that fits, else any that has resources.
 */
export function holdersOf(uri: string, upstreams: readonly Upstream[]): readonly Upstream[] {
  const budget = new Budget(uri);
  const fits = (template: string): boolean => uri === template || uriVariables(template, uri, budget) !== undefined;
  const holder =
    upstreams.find(({ server }) => server.listings().resources.some((resource) => resource.uri === uri)) ??
    upstreams.find(({ server }) => server.listings().resourceTemplates.some(({ uriTemplate }) => fits(uriTemplate)));
  return holder ? [holder] : upstreams.filter(({ server }) => server.client()?.capabilities.resources);
}

function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return groups(items, keyOf).map(([first]) => first);
}
