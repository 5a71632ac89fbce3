/** What has been measured: one compressed file for each column, from which every output is made. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { compare } from "../../src/probe/output/comparison.ts";
import type { ScenarioResult } from "../../src/probe/run-scenarios.ts";
import { isCannotJudge, VERDICTS } from "../../src/probe/scenario.ts";
import { writeFileSafely } from "../../src/system/fs/write-file.ts";
import { UserError } from "../../src/system/user-error.ts";

/** One result, with the evidence of the first run that gave it, and the day of each run that did. */
export interface Outcome extends ScenarioResult {
  days: string[];
}

export interface ColumnRecord {
  version: string | null;
  model: string | null;
  packages: Record<string, string>;
  flags: string[];
  platform: string;
  /** By scenario. A cell with more than one outcome varies. */
  cells: Record<string, Outcome[]>;
}

const fileOf = (out: string, id: string): string => join(out, "runs", `${id}.json.gz`);

export function readRecord(out: string, id: string): ColumnRecord | undefined {
  const file = fileOf(out, id);
  try {
    return existsSync(file) ? JSON.parse(gunzipSync(readFileSync(file)).toString()) : undefined;
  } catch (cause) {
    throw new UserError(`${file} is damaged. Restore it, or delete it to measure ${id} again.`, { cause });
  }
}

export function writeRecord(out: string, id: string, record: ColumnRecord): void {
  writeFileSafely(fileOf(out, id), gzipSync(JSON.stringify(record), { level: 9 }));
}

/** How two results differ, by the rules of `probe --baseline`. */
export function differences(before: ScenarioResult, after: ScenarioResult): string[] {
  const alone = (result: ScenarioResult) => ({ clients: [{ client: "", results: [result] }] });
  return compare(alone(before), alone(after)).changes.flatMap((change) => change.differences);
}

export function agree(a: ScenarioResult, b: ScenarioResult): boolean {
  return labelOf([a]) === labelOf([b]) && differences(a, b).length + differences(b, a).length === 0;
}

/** A cell after one more run. */
export function withRun(cell: readonly Outcome[], result: ScenarioResult, day: string): Outcome[] {
  const same = cell.find((outcome) => agree(outcome, result));
  if (!same) return [...cell, { ...result, days: [day] }];
  return cell.map((outcome) => (outcome === same ? { ...same, days: [...same.days, day] } : outcome));
}

export function runsOf(cell: readonly Outcome[] = []): number {
  return cell.flatMap(({ days }) => days).length;
}

export const LABELS = [...VERDICTS, "cannot judge", "varies", "not run"] as const;
export type Label = (typeof LABELS)[number];

/** A cell in a word or two. */
export function labelOf(cell: readonly ScenarioResult[] = []): Label {
  const [first] = cell;
  if (!first) return "not run";
  if (cell.length > 1) return "varies";
  return isCannotJudge(first) ? "cannot judge" : first.verdict;
}
