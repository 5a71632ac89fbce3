/** A real client's own tool search, over the user's servers as their authors wrote them. */
import { fullName, levelled } from "../../model/calls.ts";
import type { ModelRequest } from "../../model/types.ts";
import type { ListedServer, ListedTool } from "../../toolset/listed-server.ts";
import type { ClientUnderTest } from "../harness/client-under-test.ts";
import { unknownSearch } from "../harness/out-of-sight.ts";
import type { Player } from "../harness/player.ts";
import { type Conditions, runTrial } from "../harness/trial.ts";
import { learnNames } from "../own/names-shown.ts";
import { planOfServers, type Runner } from "../own/run-servers.ts";
import { CannotJudge } from "../scenario.ts";
import { FINDERS, type Finder } from "./finders.ts";
import { type Answers, putQueries } from "./put-queries.ts";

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

/** Throws `CannotJudge`, with a sentence for the user, if the client has no search that we can drive. */
export async function openClientSearch(
  client: ClientUnderTest,
  servers: readonly ListedServer[],
  deadlineMs: number,
): Promise<ClientSearch> {
  const conditions: Conditions = { client, transport: "stdio", deadlineMs, record: () => {} };
  const { opening, labels } = await meet(conditions, servers);
  const finder = finderOf(opening);
  if (!finder) throw new CannotJudge(whyNoSearch(opening, client));

  // A label is a count and a name. Of two tools with one name, a hit can only mean the first.
  const shown = new Map(
    [...labels].flatMap(([tool, label]) => (label?.startsWith("1 ") ? [[label.slice(2), tool]] : [])),
  );
  const unlabelled = new Set([...labels].flatMap(([tool, label]) => (label?.startsWith("1 ") ? [] : [tool])));
  const byKeyAndName = new Map([...unlabelled].map((tool) => [plainly(`${tool.server.key}_${tool.name}`), tool]));
  /** A client may be able to find more tools than it will load at once, and those have no label. */
  const toolOf = (name: string): ClientHit =>
    shown.get(name) ?? byKeyAndName.get(plainly(name.replace(/^mcp__/, ""))) ?? name;

  const plan = planOfServers("searches", servers);
  const extraMs = (plan.extraMs ?? 0) + finder.perRun * SEARCH_MS;
  return {
    model: opening.model,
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
          throw new CannotJudge(`It began without the tools of ${absent}, which it has in other runs.`);
        return run(play, retries - 1);
      }
      const answers = await putQueries(queries, { finder, most, run, onProgress });
      const found = answers.found.map((names) => names?.map(toolOf));
      const everFound = new Set(found.flat());
      return { ...answers, found, inPrompt, dropped: [...unlabelled].filter((tool) => !everFound.has(tool)) };
    },
  };
}

/** The client's first request and, if that offers a search, what it calls each tool. */
async function meet(
  conditions: Conditions,
  servers: readonly ListedServer[],
): Promise<{ opening: ModelRequest; labels: Map<ListedTool, string | undefined> }> {
  let opening: ModelRequest | undefined;
  const runner: Runner = {
    rules: conditions.client.rules,
    async run(plan, play) {
      const trial = await runTrial(conditions, plan, play);
      if (opening) return trial;
      opening = trial.first;
      const other = unknownSearch(trial);
      if (other && !finderOf(opening)) throw new CannotJudge(`Its tools lie behind ${other}, which we cannot drive.`);
      return trial;
    },
  };
  const names = await learnNames(runner, "descriptions marked", servers);
  // Only a run with no server reached the model. This one fails with the client's own words.
  if (![...names.values()].some((labels) => [...labels.values()].some(Boolean))) {
    await runTrial(conditions, planOfServers("as written", servers), async () => {});
    throw new CannotJudge("None of the tools reaches its model. mcp-rig probe says why.");
  }
  if (!opening) throw new Error("The client never reached the model.");
  return { opening, labels: new Map([...names.values()].flatMap((labels) => [...labels])) };
}

function finderOf({ finder }: ModelRequest): Finder | undefined {
  return finder && finder !== "code" ? FINDERS[finder] : undefined;
}

function whyNoSearch({ finder, model }: ModelRequest, { searchNeeds }: ClientUnderTest): string {
  const instead =
    finder === "code" ? "the model writes code that filters the tools" : "the definitions go in the prompt";
  const advice = searchNeeds ? `It has one ${searchNeeds}.` : "We know of no setting that gives it one.";
  return `It has no search of its own here${model && `, with ${model}`}: ${instead}. ${advice}`;
}

/** A client may ask its model before a slow server has started. */
function absentServer(first: ModelRequest, shown: ReadonlyMap<string, ListedTool>): string | undefined {
  const present = new Set([...first.deferred, ...first.tools.map(fullName)].map((name) => shown.get(name)?.server));
  return [...shown.values()].find(({ server }) => !present.has(server))?.server.key;
}

function plainly(name: string): string {
  return levelled(name).replace(/_+/g, "_");
}
