/** How to put a query to each kind of search that a client has, and how to read its hits. */
import { objectsIn, stringIn } from "../../model/apis/reading.ts";
import { placeOfCall } from "../../model/call-ids.ts";
import { fullName, searchCall } from "../../model/calls.ts";
import { BRIDGE, definitionsIn } from "../../model/search-tools.ts";
import type { Call, ModelRequest, SeenResult } from "../../model/types.ts";
import { isFiller } from "../../search/query.ts";

export interface Finder {
  /** How many searches go into one run of the client, and into one reply of the model. */
  perRun: number;
  perTurn: number;
  /** The names in a result, in the order in which the model reads them. Nothing, if it is not a whole answer. */
  reader(request: ModelRequest): (result: SeenResult) => string[] | undefined;
  mostHits?: number;
  /** It names only the servers whose tools it holds back. */
  hidesNames?: true;
  /** Tools that it scores alike come in another order each time. */
  shufflesTies?: true;
  /** What a reader of its hits must know. */
  caveat?: string;
}

const LONGEST_PATTERN = 200;

export const FINDERS: Record<Exclude<ModelRequest["finder"], "code" | undefined>, Finder> = {
  ToolSearch: { perRun: 250, perTurn: 250, reader: references(/^No matching deferred tools found/) },
  tool_search: {
    perRun: 500,
    perTurn: 500,
    hidesNames: true,
    shufflesTies: true,
    reader({ body }) {
      const outputs = objectsIn(body.input).filter(({ type }) => type === "tool_search_output");
      const byId = new Map(outputs.map(({ call_id, tools }) => [call_id, objectsIn(tools)]));
      return ({ id }) =>
        byId
          .get(id)
          ?.flatMap(({ type, name, tools }) =>
            type === "namespace"
              ? objectsIn(tools).map((tool) => fullName({ name: stringIn(tool.name), namespace: stringIn(name) }))
              : [stringIn(name)],
          );
    },
  },
  // Copilot CLI can take a third of a second over a long pattern, so short turns keep the progress moving.
  tool_search_tool: {
    perRun: 250,
    perTurn: 25,
    reader: references(/^No tools found matching/),
    caveat:
      "Its search gives the first matches of a regular expression, not the best.\nIt was given one for any of a query's " +
      "words, as in refund|order, and a real model may write a better one. To give your own, write a query as /PATTERN/.",
  },
  // Qwen Code stops after 100 calls, and cuts the results of a turn at 200,000 characters.
  tool_call: {
    perRun: 80,
    perTurn: 20,
    mostHits: BRIDGE.most,
    reader:
      () =>
      ({ text }) => {
        if (/^(No tools found matching|No search terms)/.test(text)) return [];
        const lines = /^<functions>\n(.*)\n<\/functions>/s.exec(text)?.[1];
        const names = definitionsIn(lines ?? "").map(({ name }) => name);
        return names.length === lines?.split("\n").length ? names : undefined;
      },
  },
};

/** In Anthropic's API a hit is a `tool_reference` block. `none` is how the client says that there is none. */
function references(none: RegExp): Finder["reader"] {
  return ({ body }) => {
    const blocks = objectsIn(body.messages).flatMap(({ content }) => objectsIn(content));
    const byId = new Map(blocks.map(({ tool_use_id, content }) => [tool_use_id, objectsIn(content)]));
    return ({ id, text }) => {
      const names = byId
        .get(id)
        ?.flatMap(({ type, tool_name }) => (type === "tool_reference" ? stringIn(tool_name) : []));
      return names?.length ? names : none.test(text) ? [] : undefined;
    };
  };
}

/** The call that asks for the best `most` hits. */
export function callFor(request: ModelRequest, query: string, most: number): Call {
  const call = searchCall(request, query, most);
  if (!call || call.kind === "code") throw new Error("The client offered its search in one run, and not in the next.");
  if (request.finder !== "tool_search_tool") return call;
  return { ...call, arguments: { ...call.arguments, pattern: patternFor(query) } };
}

/** A pattern matches inside words too, so "the" and "of" would find `weather` and `profile`. */
export function patternFor(query: string): string {
  const given = /^\/(.+)\/$/s.exec(query.trim())?.[1];
  if (given) return given;
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu))];
  const telling = words.filter((word) => !isFiller(word));
  const pattern = (telling.length > 0 ? telling : words).join("|") || "(?!)";
  if (pattern.length <= LONGEST_PATTERN) return pattern;
  return pattern
    .slice(0, LONGEST_PATTERN + 1)
    .replace(/\|[^|]*$/, "")
    .slice(0, LONGEST_PATTERN);
}

/** The results that a turn added, by the place of their calls. Ids pair them, since a client may drop or reorder some. */
export function resultsByPlace(before: ModelRequest, after: ModelRequest): Map<number | undefined, SeenResult> {
  const old = new Set(before.results.map(({ id }) => id));
  return new Map(after.results.filter(({ id }) => !old.has(id)).map((result) => [placeOfCall(result.id), result]));
}
