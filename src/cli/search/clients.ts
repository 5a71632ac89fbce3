/** The searches of the clients that the flags name, with their hits under the user's names for the tools. */
import type { ClientUnderTest } from "../../probe/harness/client-under-test.ts";
import { asOneServer, loadToolsUnderTest } from "../../probe/harness/tools-under-test.ts";
import { type ClientAnswers, type ClientHit, NoSearch, openClientSearch } from "../../probe/search/client-search.ts";
import { type Searchable, searchableTools } from "../../rig/searchable.ts";
import type { Settings } from "../../rig/settings.ts";
import type { Findings, Unjudged } from "../../search/evaluation/report.ts";
import { hideKnownSecrets } from "../../secrets/command.ts";
import { showProgress } from "../../system/terminal/print.ts";
import { toMs } from "../../system/time.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { count, plural } from "../../system/words.ts";
import { UnknownToolError } from "../../toolset/errors.ts";
import { type ListedServer, listedTools, withOnly } from "../../toolset/listed-server.ts";
import { SEPARATOR } from "../../toolset/names.ts";
import type { Toolset } from "../../toolset/types.ts";
import { clientsToRun } from "../clients-to-run.ts";
import { ownSource } from "../own-servers.ts";
import type { SearchFlags } from "./flags.ts";

export interface Request {
  queries: readonly string[];
  most: number;
}

/** The tools that ours and the clients search alike. */
export interface Comparison {
  searchable: Searchable;
  /** Asks each client in turn. One that fails does not stop the others. */
  askClients(request: Request): Promise<(Findings | Unjudged)[]>;
}

/** Checks the flags, before any server is started. */
export async function clientsNamed(flags: SearchFlags, settings: Settings): Promise<ClientUnderTest[]> {
  if (settings.mode === "gateway") {
    throw new UserError("A client is given the tools as they were written, so --client cannot go with gateway mode.");
  }
  return clientsToRun(flags);
}

/** Real servers are listed once, for both sides, so that none is started again or warned of twice. */
export async function openComparison(
  clients: readonly ClientUnderTest[],
  flags: SearchFlags,
  settings: Settings,
): Promise<Comparison> {
  const source = ownSource([], { config: flags.config, upstream: flags.upstream, serverName: flags.serverName });
  const listed = (await loadToolsUnderTest(source, settings)).servers;
  const servers = listed.map((server) => (source ? server : { ...server, key: settings.serverName ?? server.key }));
  const searchable = await (source && "upstream" in source ? asFronted(servers, settings) : searchableTools(settings));
  return { searchable, askClients: (request) => askClients(clients, request, servers, searchable, flags, settings) };
}

async function asFronted(servers: readonly ListedServer[], settings: Settings): Promise<Searchable> {
  const tools = asOneServer(servers);
  const toolset: Toolset = { list: () => tools, call: (name) => Promise.reject(new UnknownToolError(name)) };
  const searchable = await searchableTools(settings, { size: () => tools.length, open: () => toolset });
  return { ...searchable, absentServers: servers.filter(({ failure }) => failure !== undefined).map(({ key }) => key) };
}

async function askClients(
  clients: readonly ClientUnderTest[],
  request: Request,
  listed: readonly ListedServer[],
  { tools }: Searchable,
  flags: SearchFlags,
  settings: Settings,
): Promise<(Findings | Unjudged)[]> {
  const keyOf = (server: string | undefined, name: string): string => JSON.stringify([server, name]);
  const names = new Map(
    tools.map(({ definition: { name }, origin }) => [keyOf(origin?.server, origin?.name ?? name), name]),
  );
  const ourName = ({ key, prefix }: ListedServer, name: string): string | undefined =>
    names.get(keyOf(prefix === undefined ? undefined : key, name));
  const isFiltered = settings.allow !== undefined || settings.deny !== undefined;
  const servers = listed
    .map((server) => withOnly(isFiltered ? (name) => ourName(server, name) !== undefined : undefined, server))
    .filter((server) => listedTools(server, true).length > 0);
  if (servers.length === 0) throw new UserError("--allow and --deny leave no tool for a client to search.");

  const results: (Findings | Unjudged)[] = [];
  for (const client of clients) {
    showProgress(`${client.name}: learning its names for the tools…`);
    const version = client.version();
    const result = await askClient(client, servers, request, toMs(flags.timeout ?? 120), ourName).catch(
      (error: unknown) => {
        if (error instanceof UserError) throw error;
        const reason = hideKnownSecrets(messageOf(error));
        return { reason: error instanceof NoSearch ? reason : `It could not be asked: ${reason}` };
      },
    );
    results.push({ search: client.name, version: (await version) ?? null, ...result });
  }
  showProgress();
  return results;
}

async function askClient(
  client: ClientUnderTest,
  servers: readonly ListedServer[],
  { queries, most }: Request,
  deadlineMs: number,
  ourName: (server: ListedServer, name: string) => string | undefined,
): Promise<Omit<Findings, "search">> {
  const { model, finder, ask } = await openClientSearch(client, servers, deadlineMs);
  function nameOf(hit: ClientHit): string {
    if (typeof hit === "string") return builtInName(client.name, hit);
    const { server, name } = hit;
    return ourName(server, name) ?? (server.prefix === undefined ? name : server.prefix + SEPARATOR + name);
  }
  const put = (some: readonly string[]): Promise<ClientAnswers> =>
    ask(some, most, (answered) =>
      showProgress(`${client.name}: ${count(answered)} of ${count(some.length)} searches…`),
    );

  // A client refuses an empty query, and may take the same one twice for a loop.
  const distinct = [...new Set(queries)].filter((query) => query.trim() !== "");
  const answers = await put(distinct);
  const byQuery = new Map(distinct.map((query, at) => [query, answers.found[at]?.map(nameOf)]));
  const isUnsteady = answers.isUnsteady || finder.shufflesTies;
  const unanswered = answers.found.filter((hits) => !hits).length;
  const said = answers.said === undefined ? "" : `, such as ${JSON.stringify(hideKnownSecrets(answers.said))}`;
  const notes = [
    ...(finder.caveat?.split("\n") ?? []),
    isUnsteady && "It orders tools that it scores alike by chance, so its hits vary a little from run to run.",
    answers.remembers && "It leaves out what it has found before, so each query had a run of its own.",
    finder.mostHits !== undefined && most > finder.mostHits && `It gives at most ${finder.mostHits} hits.`,
    unanswered > 0 && `Its answer to ${plural(unanswered, "query", "queries")} was cut or was no list of hits${said}.`,
  ];
  return {
    model,
    found: queries.map((query) => (byQuery.has(query) ? byQuery.get(query) : [])),
    // A tool that we would not offer a model either, such as an app's, is no loss.
    dropped: answers.dropped.flatMap(({ server, name }) => ourName(server, name) ?? []),
    inPrompt: answers.inPrompt.map(nameOf),
    notes: notes.filter((note) => typeof note === "string"),
    ...(isUnsteady && { askAgain: async (some) => (await put(some)).found.map((hits) => hits?.map(nameOf)) }),
  };
}

/** A client's own tool takes a place among the hits, and may have the same name as one of the user's. */
function builtInName(client: string, name: string): string {
  return `${client}:${name}`;
}
