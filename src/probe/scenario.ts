import type { ToolRules } from "../clients/types.ts";
import type { ModeName } from "../modes/modes.ts";
import type { JsonObject } from "../system/json.ts";
import type { GuidedCheck } from "./guided/checks.ts";
import type { Transport } from "./harness/test-server.ts";
import type { ToolsUnderTest } from "./harness/tools-under-test.ts";
import type { Plan, Play, Trial } from "./harness/trial.ts";

export const VERDICTS = ["pass", "fail", "info", "skipped", "error"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Judgement {
  verdict: Verdict;
  summary: string;
  /** Baselines compare this, so it holds nothing that differs from run to run, such as a token or a path. */
  measured: JsonObject;
  /** What the model was shown, for the HTML page. */
  exhibit?: unknown;
}

/** What a scenario has to work with. It is not told which client it is running. */
export interface Probe {
  /** Runs the client once, with `play` as its model. */
  run<T>(plan: Plan, play: Play<T>): Promise<Trial<T>>;
  /** The tools and modes that the user asked about. */
  readonly toolsUnderTest: ToolsUnderTest;
  /** What `lint` expects of the client, if it knows it. That may word a loss which a run has shown, and no more. */
  readonly rules?: ToolRules;
  readonly modes: readonly ModeName[];
  /** The client has no model API of its own. */
  readonly hasNoModel?: true;
}

export interface Scenario {
  name: string;
  /** The question that it answers, for `--list`. */
  question: string;
  /** `slow` ones wait on timeouts or run the client many times; `own` needs the user's tools. */
  group?: "slow" | "own";
  /** Set when it makes sense over one transport only. */
  transport?: Transport;
  /** It starts the server through `/bin/sh`. */
  needsShell?: true;
  /** Its `fail` counts even for a client that cannot make a plain call. Other scenarios then give `error`. */
  needsNoCall?: true;
  /** Its verdict rests on what the server sees, and so stands whatever becomes of the model's tools and calls. */
  wireOnly?: true;
  /** It came after the first release, so a stored baseline may know nothing of it. */
  isLater?: true;
  run(probe: Probe): Promise<Judgement>;
  /** Asks the same question of a client that a person runs, with its real model. Each call makes new tokens. */
  guided?(): GuidedCheck;
}

/** `pass` with the first summary when all is well, else `fail` with the second. */
export function judged(
  isWell: boolean,
  passed: string,
  failed: string,
  measured: JsonObject,
  exhibit?: unknown,
): Judgement {
  return { verdict: isWell ? "pass" : "fail", summary: isWell ? passed : failed, measured, exhibit };
}

/** Describes what the client does, where no behaviour is right or wrong. */
export const info = (summary: string, measured: JsonObject): Judgement => ({ verdict: "info", summary, measured });

/** Says why nothing could be measured. */
export function unjudged(verdict: "skipped" | "error", summary: string): Judgement {
  return { verdict, summary, measured: {} };
}

const CANNOT_JUDGE = "Cannot judge: ";

/**
 * The client did nothing wrong that we saw, but the run does not answer the question. That is `skipped`, since an `error`
 * means that something broke, and exits 1. `reason` is a clause, as in "the agent stopped after 2 steps".
 */
export function cannotJudge(reason: string): Judgement {
  return unjudged("skipped", CANNOT_JUDGE + reason);
}

/** Thrown from anywhere in a scenario, it gives `cannotJudge` with its message as the reason. */
export class CannotJudge extends Error {
  override name = "CannotJudge";
}

/** Tells such a result from one that was skipped because it does not apply. */
export function isCannotJudge({ verdict, summary }: Pick<Judgement, "verdict" | "summary">): boolean {
  return verdict === "skipped" && summary.startsWith(CANNOT_JUDGE);
}
