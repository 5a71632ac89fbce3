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

export interface FootprintRow extends Subject, Listing {
  run_count: number;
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

interface Answered {
  outcome?: Outcome;
  /** The result only asked the client for input. */
  input_required?: true;
  ms?: number;
  bytes?: number;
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
  /** The latest search that returned this tool, and where it ranked there. */
  found_by?: { step: number; rank: number };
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
