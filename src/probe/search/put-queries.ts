/** Gets a whole answer to each of any number of queries, from as few runs of the client as it allows. */
import { clip } from "../../system/words.ts";
import type { Player } from "../harness/player.ts";
import { CannotJudge } from "../scenario.ts";
import { callFor, type Finder, resultsByPlace } from "./finders.ts";

export interface Asking {
  finder: Finder;
  /** How many hits to ask for. */
  most: number;
  /** Runs the client once, from a new home. */
  run(play: (model: Player) => Promise<void>): Promise<unknown>;
  onProgress(answered: number): void;
}

export interface Answers {
  /** The client's names for the hits of each query. There are none where no whole answer came. */
  found: (string[] | undefined)[];
  /** What came in place of one such answer. */
  said?: string;
  /** Some queries were asked again after the others, and had other hits. */
  isUnsteady: boolean;
  /** Its search leaves out what it has found before, so each query had a run of its own. */
  remembers: boolean;
}

/** How many queries are asked a second time, at the end of the first run. */
const REPEATED = 10;
/** A client that leaves this many lone searches in a row unanswered will answer none. */
const MOST_SILENCES = 3;

export async function putQueries(queries: readonly string[], asking: Asking): Promise<Answers> {
  const { finder, most, run, onProgress } = asking;
  const answers: Answers = { found: queries.map(() => undefined), isUnsteady: false, remembers: false };
  const open = new Set(queries.keys());
  /** A long turn can be cut as a whole, so a query with no whole answer is given a turn of its own. */
  const doubted = new Set<number>();
  let [perRun, silences, isChecked] = [finder.perRun, 0, false];

  /** Nothing for a search whose result never reached the model. */
  async function turn(model: Player, places: readonly number[]): Promise<(string[] | string | undefined)[]> {
    const before = model.latest();
    await model.sendAll(places.map((at) => callFor(model.first, queries[at] ?? "", most)));
    const [results, read] = [resultsByPlace(before, model.latest()), finder.reader(model.latest())];
    return places.map((_, place) => {
      const result = results.get(place);
      return result && (read(result) ?? result.text);
    });
  }

  async function play(model: Player, places: readonly number[], perTurn: number): Promise<void> {
    for (let from = 0; from < places.length; from += perTurn) {
      const some = places.slice(from, from + perTurn);
      const results = await turn(model, some);
      for (const [place, at] of some.entries()) {
        const result = results[place];
        if (Array.isArray(result)) answers.found[at] = result;
        else if (result === undefined) continue;
        else if (some.length === 1) answers.said ??= clip(result.replace(/\s+/g, " "), 70);
        else {
          doubted.add(at);
          continue;
        }
        open.delete(at);
      }
      onProgress(queries.length - open.size);
      if (results.includes(undefined)) return;
    }
    if (!isChecked && !answers.remembers) await askAgain(model, places);
  }

  async function askAgain(model: Player, places: readonly number[]): Promise<void> {
    const some = places.filter((at) => answers.found[at]?.length).slice(0, REPEATED);
    const results = some.length > 0 ? await turn(model, some) : [];
    const pairs = some.flatMap((at, place) => {
      const again = results[place];
      return Array.isArray(again) ? [{ first: answers.found[at] ?? [], again }] : [];
    });
    if (pairs.length === 0) return;
    isChecked = true;
    answers.remembers = pairs.every(({ first, again }) => !again.some((name) => first.includes(name)));
    answers.isUnsteady = !answers.remembers && pairs.some(({ first, again }) => String(first) !== String(again));
    if (!answers.remembers || queries.length === 1) return;
    perRun = 1;
    answers.found.fill(undefined);
    for (const at of queries.keys()) open.add(at);
  }

  while (open.size > 0) {
    const fresh = [...open].filter((at) => !doubted.has(at));
    const places = (fresh.length > 0 ? fresh : [...open]).slice(0, perRun);
    const state = (): string => `${open.size} ${doubted.size} ${answers.remembers}`;
    const before = state();
    await run((model) => play(model, places, fresh.length > 0 ? finder.perTurn : 1)).catch((error: unknown) => {
      if (state() === before) throw error;
    });
    if (state() !== before) silences = 0;
    // The client left, or compacted the conversation, before the model had seen one result.
    else if (places.length > 1) perRun = Math.ceil(Math.min(places.length, finder.perTurn) / 4);
    else if (++silences < MOST_SILENCES) open.delete(places[0] ?? 0);
    else throw new CannotJudge("it does not answer its own search.");
  }
  return answers;
}
