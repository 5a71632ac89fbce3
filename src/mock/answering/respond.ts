import { distanceFrom, explain, nearest } from "../../match/explain.ts";
import { isEqual, type Matcher, matches } from "../../match/match.ts";
import { Budget, limited } from "../../system/budget.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { INVALID_PARAMS, RpcError } from "../../toolset/errors.ts";
import type { CallContext } from "../../toolset/types.ts";
import type { Entry, Script, Turns } from "../config.ts";
import type { Effects } from "../schema/response.ts";
import { withAnswers } from "./ask.ts";
import { runEffects } from "./effects.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { MockState } from "./state.ts";
import { AS_WRITTEN, type Filler, fillerFor } from "./template.ts";

const MOST_DIFFERENCES_SHOWN = 20;

/**
 * Picks the response for a request and runs its effects: it asks the client, waits, notifies, and throws the response's
 * error if it has one. The caller builds the result, or the default answer if there is no response.
 */
export async function respond<Response extends Effects>(
  { key, script }: Entry<unknown, Response>,
  args: JsonObject,
  state: MockState,
  context: CallContext,
): Promise<{ response?: Response; fill: Filler }> {
  const entryIsLiteral = script.literal ?? state.config.literal;
  const known = withAnswers(script.ask, entryIsLiteral, args, context);
  const isMatch = caseMatcher(key, script, known);
  const first = script.cases?.find(isMatch);
  const matched = first?.fingerprint === undefined ? first : recordedCase(key, script, known, isMatch);
  if (!matched && missIsError(script, state)) throw missError(key, script, known);

  const response = takeTurn(script, matched ?? script, state, context);
  if (!response) return { fill: AS_WRITTEN };
  const isLiteral = response.literal ?? matched?.literal ?? entryIsLiteral;
  const values = withAnswers(response.ask, isLiteral, known, context);
  const fill = isLiteral ? AS_WRITTEN : fillerFor(values);
  await runEffects(response, fill, key, state, context);
  const { error } = response;
  if (error) throw new RpcError(error.code, fill.text(error.message), fill.json(error.data));
  return { response, fill };
}

type Conditional = { when?: Matcher };
type CaseTest = (one: Conditional) => boolean;

/** All the cases of one request share a budget. */
function caseMatcher(key: string, script: Script<unknown>, args: JsonObject): CaseTest {
  const cases: readonly Conditional[] = script.cases ?? [];
  const budget = budgetFor(cases, args);
  return (one) =>
    one.when === undefined ||
    limited(
      () => `Matching cases[${cases.indexOf(one)}] of ${key}`,
      () => matches(one.when, args, budget),
    );
}

/** The matchers are gathered only if their size is needed, since there may be very many. */
function budgetFor(cases: readonly Conditional[], args: JsonObject): Budget {
  return new Budget({ toJSON: () => [args, cases.map(({ when }) => when)] });
}

/** Of the recorded cases that differ only in a hidden value, the one for this value. Any value will do if they agree. */
function recordedCase<Response>(
  key: string,
  { cases = [] }: Script<Response>,
  args: JsonObject,
  isMatch: CaseTest,
): (typeof cases)[number] | undefined {
  const alike = cases.filter((one) => one.fingerprint !== undefined && isMatch(one));
  const whole = fingerprintOf(args);
  const [own] = alike
    .filter(({ fingerprint = "" }) => whole.startsWith(fingerprint))
    .sort((a, b) => Number(b.fingerprint?.length) - Number(a.fingerprint?.length));
  const answersOf = (turns: Turns<Response> | undefined): unknown => turns?.responses ?? turns?.response;
  if (own) return own;
  if (alike.every((one) => !one.sameValue && isEqual(answersOf(one), answersOf(alike[0])))) return alike[0];
  throw new RpcError(
    INVALID_PARAMS,
    `No case of ${key} matches: its answer depends on a value that the recording hides, and this call has another. Send a value that was recorded, or keep one case and delete its fingerprint.`,
  );
}

/** An entry's own `unmatched` always applies. The config's applies only to an entry with no response of its own. */
function missIsError({ unmatched, response, responses }: Script<unknown>, { config }: MockState): boolean {
  return (unmatched ?? (response || responses ? "default" : config.unmatched)) === "error";
}

function takeTurn<Response>(
  script: Script<Response>,
  turns: Turns<Response>,
  state: MockState,
  context: CallContext,
): Response | undefined {
  const { response, responses, cycle } = turns;
  if (!responses) return response;
  // A request that asks the client is run again with the answer. That second run must get the same response.
  const turn = context.once("turn", () => {
    const counts = state.turns.get(script) ?? new Map<object, number>();
    const taken = counts.get(turns) ?? 0;
    state.turns.set(script, counts.set(turns, taken + 1));
    return taken;
  });
  return responses[cycle ? turn % responses.length : Math.min(turn, responses.length - 1)];
}

function missError(key: string, { cases = [] }: Script<unknown>, args: JsonObject): RpcError {
  const call = `No case of ${key} matches ${clip(stringifyJson(args), 2000)}.`;
  const budget = budgetFor(cases, args);
  const near = nearest(cases, ({ when }) => distanceFrom(when, args, budget));
  if (!near) return new RpcError(INVALID_PARAMS, `${call} It has no cases, and unmatched is "error".`);
  const differences = explain(near.when, args).slice(0, MOST_DIFFERENCES_SHOWN);
  const heading = `The nearest is cases[${cases.indexOf(near)}], when ${clip(stringifyJson(near.when), 2000)}:`;
  return new RpcError(INVALID_PARAMS, [call, heading, ...differences.map((line) => `- ${line}`)].join("\n"));
}
