import { whole } from "../../rig/setting-kinds.ts";
import type { SettingName } from "../../rig/setting-table.ts";
import { UserError } from "../../system/user-error.ts";
import type { LaunchFlags } from "../options/launch.ts";

/** The settings of a server that `eval` takes, by flag or by variable. */
export const SERVER_SETTINGS = [
  ...["config", "upstream", "tools", "repair", "pageSize", "topK", "searchToolName", "searchToolDescription"],
  ...["embeddingsUrl", "embeddingsModel", "embeddingsTimeout", "allow", "deny", "pin", "direct", "splitCalls"],
  ...["maxFound", "protocol"],
] as const satisfies readonly SettingName[];

export interface EvalFlags extends LaunchFlags, Partial<Record<(typeof SERVER_SETTINGS)[number], unknown>> {
  task?: string[];
  printTasks?: true;
  clientTool?: string[];
  modelUrl?: string[];
  keyEnv?: string[];
  mode?: string[];
  runs?: number;
  jobs: number;
  maxSteps: number;
  timeout: number;
  dryRun?: true;
  maxTokens: number;
  record?: string;
  replay?: string;
  callRealServers?: true;
  json?: true;
  html?: string;
  junit?: string;
  minPass?: number;
}

export function tokenCount(text: string): number {
  const { parse, allowed } = whole(1, 1e12);
  const value = parse(text);
  if (value === undefined) throw new UserError(`--max-tokens is ${JSON.stringify(text)}. Use ${allowed}.`);
  return value;
}

/** `0.8`, `80%` and `80` are the same. */
export function share(text: string): number {
  const [, digits, percent] = /^(\d*\.?\d+) ?(%)?$/.exec(text.trim()) ?? [];
  const value = Number(digits) / (percent || Number(digits) > 1 ? 100 : 1);
  if (value <= 1) return value;
  throw new UserError(`${JSON.stringify(text)} is no rate (--min-pass). Use a share such as 0.8, or 80%.`);
}
