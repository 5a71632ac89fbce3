import type { Description } from "../events/describe.ts";
import type { LogFile } from "../events/log-decoder.ts";
import type { EventName, Outcome } from "../events/schema.ts";

/** What `mcp-rig report --json` prints. The terminal and the HTML page show the same. A fact that a log lacks is absent. */
export interface Report {
  v: 1;
  findings: ReportFinding[];
  /** How many runs have no `shutdown` in the logs. What is said of them holds only up to their last event. */
  unended_runs: number;
  footprints: FootprintRow[];
  /** One for each set of tools that was served in more than one mode. */
  comparisons: Comparison[];
  heaviest: HeavyTool[];
  tools: ToolUse[];
  /** The latest runs, oldest first. Over HTTP, each connection is one. */
  runs: RunReport[];
  totals: { events: number; runs: number; searches: number; calls: number; skipped_lines: number };
  /** What a very long log had too many of to list. Totals still count them. */
  omitted: { runs: number; findings: number; footprints: number };
  logs: LogFile[];
}

/** A client together with a server and its mode. Runs with the same subject share their findings. */
export interface Subject {
  mode: string;
  server_name?: string;
  /** Absent when the log shows no handshake; null when the client gave no name. */
  client?: string | null;
  client_version?: string | null;
}

export type Level = "problem" | "note" | "good";

export interface Observation {
  id: string;
  level: Level;
  text: string;
  hint?: string;
}

export interface ReportFinding extends Subject, Observation {
  /** In how many runs it held, of how many with this subject, and the latest of them. */
  run_count: number;
  of_runs: number;
  runs: string[];
  /** The latest run in which it held, as a place in the report's `runs`, and the steps of its timeline that show it. */
  run_index?: number;
  steps?: number[];
}

/** A client's latest pass through the pages of tools. A log without page numbers lacks the `delivered_` fields. */
export interface Listing {
  tool_count?: number;
  bytes?: number;
  est_tokens?: number;
  pages?: number;
  delivered_count?: number;
  delivered_bytes?: number;
  delivered_est_tokens?: number;
  complete?: boolean;
}

/** What a run cost beside its listing, and in all. */
export interface Cost {
  searches: number;
  /** The definitions that its searches returned, each as often as it came. Absent when the log does not say. */
  found_est_tokens?: number;
  /** In `dynamic` mode: the part of the listing that searches put there, and which the total counts only once. */
  overlap_est_tokens?: number;
  /** The listing as fetched, plus what was found, less the overlap. Absent when a part is unknown. */
  total_est_tokens?: number;
}

/** The figures are those of one run, and `run_count` runs had the same. */
export interface FootprintRow extends Subject, Listing, Cost {
  run_count: number;
}

/** What the modes cost in which one set of tools was served. */
export interface Comparison {
  server_name?: string;
  /** Cheapest first. `est_tokens` is the mean of the runs; with `at_least`, the logs show only a part of the cost. */
  modes: { mode: string; est_tokens: number; at_least?: true; run_count: number }[];
  /** Absent on a tie, and when the logs cannot tell. */
  cheapest?: string;
  text: string;
  /** Why the runs are not like for like. */
  caveats: string[];
}

export interface HeavyTool {
  name: string;
  bytes: number;
  modes: string[];
}

export interface ToolUse {
  name: string;
  calls: number;
  failed: number;
  slowest_ms?: number;
}

export interface RunReport extends Subject {
  run: string;
  conn?: string;
  pid?: number;
  protocol?: string | null;
  started?: string;
  ended?: string;
  listing?: Listing;
  searches: number;
  /** Calls of tools other than the search tool. */
  calls: number;
  /** The run's latest steps, of `step_count`. */
  timeline: Step[];
  step_count: number;
}

interface StepBase {
  /** Its place in the run, from 1. */
  step: number;
  ts?: string;
}

export interface Answered {
  outcome?: Outcome;
  /** The result only asked the client for input. */
  input_required?: true;
  ms?: number;
  bytes?: number;
  error?: string;
  code?: number;
  found_est_tokens?: number;
  /** From a debug log: the result or the error as it was sent, or the start of its JSON if that is very long. */
  reply?: unknown;
  reply_start?: string;
}

/** A search that returned a tool, and where the tool ranked there. */
export interface Hit {
  step: number;
  rank: number;
}

export interface CallStep extends StepBase, Answered {
  kind: "call";
  tool: string;
  arguments?: unknown;
  /** The start of the arguments' JSON, in place of arguments that are very long. */
  arguments_start?: string;
  hidden?: boolean;
  via?: string;
  /** It brings the input that an earlier step was asked for. */
  resumed?: true;
  /** The latest search that returned this tool. */
  found_by?: Hit;
  /** Each that did, oldest first, and how many still earlier ones are left out. */
  found_by_all?: Hit[];
  found_by_omitted?: number;
}

export interface SearchStep extends StepBase, Answered {
  kind: "search";
  query: string;
  results?: string[];
}

export interface EventStep extends StepBase, Description {
  kind: Exclude<EventName, "search">;
}

export type Step = CallStep | SearchStep | EventStep;
