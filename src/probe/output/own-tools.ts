/** Reads what `own_tools` measured, from this run or from a baseline of any release. */
import * as z from "zod";
import { CHANGE_NAMES, type ToolFate } from "../../fates/fate.ts";
import { toolNames } from "../../fates/summary/phrases.ts";
import type { Column } from "../../fates/summary/rows.ts";
import { groups } from "../../system/groups.ts";
import type { JsonObject } from "../../system/json.ts";
import { clip, plural, series, shortlist } from "../../system/words.ts";
import { DEFAULT_KEY } from "../../toolset/listed-server.ts";
import type { Client } from "./baseline.ts";
import { clientTitle, measuredBy } from "./tables.ts";

export const OWN_TOOLS = "own_tools";

const change = z.enum(CHANGE_NAMES);
const detail = z.object({
  change,
  rule: z.string(),
  path: z.string(),
  message: z.string(),
  fix: z.string().optional(),
  basis: z.string().optional(),
  culprit: z.string().optional(),
});
const savedFate = z.object({
  name: z.string(),
  server: z.string().optional(),
  shown_as: z.string().nullable(),
  changes: z.array(change),
  differences: z.array(z.string()),
  details: z.array(detail).optional(),
  definition_bytes: z.number(),
  in_prompt: z.boolean(),
});
const server = z.object({ key: z.string(), failure: z.string().nullish() });

/** A fate as a baseline has it. Version 1 wrote no `server` and no `details`. */
export type SavedFate = z.infer<typeof savedFate>;
export type ProbedServer = z.infer<typeof server>;

export function fatesIn(measured: JsonObject): SavedFate[] | undefined {
  return z.array(savedFate).safeParse(measured.tools).data;
}

export function serversIn(measured: JsonObject): ProbedServer[] {
  return z.array(server).safeParse(measured.servers).data ?? [];
}

export interface OwnTools {
  /** One for each client that could be judged. */
  columns: Column[];
  /** The clients that could not. */
  unjudged: string[];
  servers: ProbedServer[];
  /** The tools for which the probe could make up no valid arguments. */
  untried: string[];
}

/** Nothing, if this run was not about the user's tools. */
export function ownToolsOf(clients: readonly Client[]): OwnTools | undefined {
  const asked = clients.filter(({ results }) => results.some(({ scenario }) => scenario === OWN_TOOLS));
  if (asked.length === 0) return undefined;
  const columns = asked.flatMap((client) => {
    const tools = fatesIn(measuredBy(client, OWN_TOOLS))?.map(
      (fate): ToolFate => ({ server: "", details: [], ...fate }),
    );
    return tools ? { client: client.client, tools } : [];
  });
  const servers = asked.flatMap((client) => serversIn(measuredBy(client, OWN_TOOLS)));
  return {
    columns,
    unjudged: asked.map(({ client }) => client).filter((name) => !columns.some(({ client }) => client === name)),
    servers: groups(servers, ({ key }) => key).map((same) => same.find(({ failure }) => failure) ?? same[0]),
    untried: [
      ...new Set(
        asked.flatMap((client) => z.array(z.string()).safeParse(measuredBy(client, OWN_TOOLS).untried).data ?? []),
      ),
    ],
  };
}

/** `the servers db and web of servers.json` */
export function subjectOf(own: OwnTools | undefined, file: string | undefined): string | undefined {
  const keys = (own?.servers ?? []).map(({ key }) => clip(key, 40));
  if (keys.length === 0 || (file !== undefined && keys.join() === DEFAULT_KEY)) return file;
  const named = shortlist(keys, 6);
  return `the ${keys.length === 1 ? "server" : "servers"} ${series(named, "and")}${file === undefined ? "" : ` of ${file}`}`;
}

export function probedText(clients: readonly Client[], subject: string | undefined): string {
  return `Probed ${subject === undefined ? "" : `${subject} in `}${series(clients.map(clientTitle), "and")}`;
}

/** What the verdict does not cover, to be said right beside it. */
export function gapsText({ unjudged, servers }: OwnTools): string | undefined {
  const failed = servers.filter(({ failure }) => failure).length;
  const gaps = [
    ...(failed > 0 ? [`${plural(failed, "server")} that could not be listed`] : []),
    ...(unjudged.length > 0 ? [`${series(unjudged, "and")}, whose run gave no answer`] : []),
  ];
  return gaps.length > 0 ? `Not judged: ${gaps.join(", and ")}. See below.` : undefined;
}

export function untriedText({ untried }: OwnTools): string | undefined {
  if (untried.length === 0) return undefined;
  const names = toolNames(
    untried.map((label) => ({ label })),
    3,
  );
  return `No valid call could be made of ${plural(untried.length, "tool")}, so only the definition was judged: ${names}.`;
}
