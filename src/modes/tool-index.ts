import type { FieldWeights, SearchDocument } from "../search/document.ts";
import type { Ranking } from "../search/ranker.ts";
import { isObject } from "../system/json.ts";
import { perListing } from "../toolset/listing.ts";
import { SEPARATOR, withoutTarget } from "../toolset/names.ts";
import type { Tool } from "../toolset/types.ts";

export interface ToolHit {
  tool: Tool;
  score: number;
}

export interface ToolRanking {
  /** Best first. */
  hits: ToolHit[];
  /** Even the best hit is poor, or there is none. */
  weak: boolean;
  /** Present when there is an embeddings endpoint. */
  rankedBy?: "endpoint" | "built-in";
}

export type ToolSearch = typeof searchTools;

/** In order, `details` weighs titles and tags, parameter names, enum values and parameter descriptions. */
const WEIGHTS: FieldWeights = { name: 3, description: 1, details: [1, 0.5, 0.5, 0.3] };

/** Keywords that hold a schema or a list of them, and those that hold schemas by name. */
const NESTING = new Set(["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "then", "else"]);
const NESTING_BY_NAME = new Set(["properties", "patternProperties", "$defs", "definitions"]);

/** The ranker of a listing, whose hits are positions in it. */
export const loadRanker = perListing(async (tools) => {
  const { buildRanker } = await import("../search/ranker.ts");
  return buildRanker(searchDocuments(tools), WEIGHTS);
});

/** The best tools for a query, best first. A listing's index is built by its first search. */
export async function searchTools(tools: readonly Tool[], query: string, topK: number): Promise<ToolRanking> {
  return asTools(tools, (await loadRanker(tools)).rank(query, topK));
}

export function asTools(tools: readonly Tool[], { hits, weak }: Ranking): ToolRanking {
  return { hits: hits.flatMap(({ at, score }) => (tools[at] ? { tool: tools[at], score } : [])), weak };
}

function* searchDocuments(tools: readonly Tool[]): Generator<SearchDocument> {
  for (const tool of tools) yield toSearchDocument(tool);
}

export function toSearchDocument({ definition, shortName, target, origin, longName, tags = [] }: Tool): SearchDocument {
  const { description, title, annotations, inputSchema } = definition;
  // A shortened name has lost words.
  const name = origin && longName ? target + SEPARATOR + origin.name : definition.name;
  const titles = [title, isObject(annotations) ? annotations.title : undefined].filter(isText);
  return {
    name,
    aliases: [shortName, withoutTarget(name), ...(longName ? [definition.name, longName] : [])].filter(isText),
    description: isText(description) ? description : "",
    details: [[...new Set(titles), ...tags], ...parameterTexts(inputSchema)],
  };
}

/** The names, enum values and descriptions of parameters at any depth. */
function parameterTexts(inputSchema: unknown): string[][] {
  const names: string[] = [];
  const values: string[] = [];
  const descriptions: string[] = [];
  // A YAML anchor or a program can use one schema many times, or inside itself. The set visits each one once.
  const schemas = new Set([inputSchema]);
  for (const schema of schemas) {
    if (Array.isArray(schema)) for (const member of schema) schemas.add(member);
    if (!isObject(schema)) continue;
    for (const keyword in schema) {
      const value = schema[keyword];
      if (keyword === "description" && isText(value)) descriptions.push(value);
      else if (keyword === "const" && isText(value)) values.push(value);
      else if (keyword === "enum" && Array.isArray(value)) values.push(value.filter(isText).join(" "));
      else if (NESTING.has(keyword)) schemas.add(value);
      else if (NESTING_BY_NAME.has(keyword) && isObject(value)) {
        if (keyword === "properties") names.push(Object.keys(value).join(" "));
        for (const member of Object.values(value)) schemas.add(member);
      }
    }
  }
  return [names, values, descriptions];
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}
