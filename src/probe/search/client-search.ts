/** A real client's own tool search, over the user's servers as their authors wrote them. */
import { fullName } from "../../model/calls.ts";
import type { ModelRequest } from "../../model/types.ts";
import type { ListedServer, ListedTool } from "../../toolset/listed-server.ts";
import type { ClientUnderTest } from "../harness/client-under-test.ts";
import { unknownSearch } from "../harness/out-of-sight.ts";
import type { Player } from "../harness/player.ts";
import { type Conditions, runTrial, type Trial } from "../harness/trial.ts";
import { planOfServers, type Runner } from "../own/run-servers.ts";
import { CannotJudge } from "../scenario.ts";
import { FINDERS, type Finder } from "./finders.ts";
import { type Answers, putQueries } from "./put-queries.ts";
import { namesByMarks, namesOffered, unseenTool } from "./tool-names.ts";

/** One of the user's tools, or the name of one of the client's own. */
export type ClientHit = ListedTool | string;

export interface ClientAnswers extends Omit<Answers, "found"> {
  found: (ClientHit[] | undefined)[];
  /** The tools that never reach the model, and those that are in its prompt and so are not searched. */
  dropped: ListedTool[];
  inPrompt: ListedTool[];
}

export interface ClientSearch {
  model: string;
  finder: Finder;
  ask(queries: readonly string[], most: number, onProgress: (answered: number) => void): Promise<ClientAnswers>;
}

/** Time for one more search. */
const SEARCH_MS = 200;

/** The client has no search that we can drive. The message says why, and what would give it one. */
export class NoSearch extends Error {
  override name = "NoSearch";
}

export async function openClientSearch(
  client: ClientUnderTest,
  servers: readonly ListedServer[],
  deadlineMs: number,
): Promise<ClientSearch> {
  const conditions: Conditions = { client, transport: "stdio", deadlineMs, record: () => {} };
  const plan = planOfServers("as written", servers);
  const open = (): Promise<Trial<void>> => runTrial(conditions, plan, async () => {});
  const opening = await open();
  const finder = finderOf(opening.first);
  if (!finder) throw new NoSearch(whyNoSearch(opening, client));

  const runner: Runner = { rules: client.rules, run: (plan, play) => runTrial(conditions, plan, play) };
  let names = await (finder.hidesNames ? namesByMarks(runner, servers) : namesOffered(runner, servers, opening));
  const keys = new Set([...names.shown.values()].map(({ server }) => server.key));
  // A server that the model saw nothing of may only have been slow to start.
  if (!finder.hidesNames && keys.size < servers.length) names = await namesOffered(runner, servers, await open());
  const { shown, unseen } = names;
  const amongUnseen = unseenTool(names);
  if (shown.size === 0) throw new CannotJudge("none of the tools reaches its model. mcp-rig probe says why.");

  const extraMs = (plan.extraMs ?? 0) + finder.perRun * SEARCH_MS;
  return {
    model: opening.first.model,
    finder,
    async ask(queries, most, onProgress) {
      let inPrompt: ListedTool[] = [];
      async function run(play: (model: Player) => Promise<void>, retries = 1): Promise<void> {
        const { value: absent } = await runTrial(conditions, { ...plan, extraMs }, async (model) => {
          const absent = finder?.hidesNames ? undefined : absentServer(model.first, shown);
          inPrompt = model.first.tools.flatMap((tool) => shown.get(fullName(tool)) ?? []);
          if (absent === undefined) await play(model);
          return absent;
        });
        if (absent === undefined) return;
        if (retries === 0)
          throw new CannotJudge(`it began without the tools of ${absent}, which it has in other runs.`);
        return run(play, retries - 1);
      }
      const answers = await putQueries(queries, { finder, most, run, onProgress });
      const found = answers.found.map((hits) => hits?.map((name) => shown.get(name) ?? amongUnseen(name) ?? name));
      const everFound = new Set(found.flat());
      return { ...answers, found, inPrompt, dropped: unseen.filter((tool) => !everFound.has(tool)) };
    },
  };
}

function finderOf({ finder }: ModelRequest): Finder | undefined {
  return finder && finder !== "code" ? FINDERS[finder] : undefined;
}

function whyNoSearch(trial: Trial<unknown>, { searchNeeds }: ClientUnderTest): string {
  const { finder, model } = trial.first;
  const other = unknownSearch(trial);
  if (other) return `Its tools lie behind ${other}, which we cannot drive.`;
  const instead =
    finder === "code" ? "the model writes code that filters the tools" : "the definitions go in the prompt";
  const advice = searchNeeds ? `It has one ${searchNeeds}.` : "We know of no setting that gives it one.";
  return `It has no search of its own here${model && `, with ${model}`}: ${instead}. ${advice}`;
}

/** A client may ask its model before a slow server has started. */
function absentServer(first: ModelRequest, shown: ReadonlyMap<string, ListedTool>): string | undefined {
  const present = new Set([...first.deferred, ...first.tools.map(fullName)].map((name) => shown.get(name)?.server.key));
  return [...shown.values()].find(({ server }) => !present.has(server.key))?.server.key;
}
