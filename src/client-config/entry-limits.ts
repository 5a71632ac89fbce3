import * as z from "zod";
import type { ClientConfig } from "../clients/types.ts";
import { isObject } from "../system/json.ts";

/** What an entry says of its server beyond how to reach it. */
export interface EntryLimits {
  /** Whether the entry's own tool filter lets a tool through. Absent if it has none. */
  offers?: (tool: string) => boolean;
  startMs?: number;
  callMs?: number;
}

const names = z.array(z.string()).nullish();
/** A wrong timeout costs no server, but a filter that cannot be read must not let everything through. */
const time = z.number().positive().optional().catch(undefined);

const written = z.object({
  /** Codex */
  enabled_tools: names,
  disabled_tools: names,
  startup_timeout_sec: time,
  startup_timeout_ms: time,
  tool_timeout_sec: time,
  /** Gemini CLI */
  includeTools: names,
  excludeTools: names,
  /** Copilot CLI. In Codex this key holds a table of settings. */
  tools: z.preprocess(
    (value) => (Array.isArray(value) && !value.includes("*") && !value.some(isObject) ? value : undefined),
    names,
  ),
  /** Windsurf */
  disabledTools: names,
  timeout: time,
});

/** `timeout` counts only for a client that is known to mean milliseconds by it; some others mean seconds. */
export function limitsSchema(client?: ClientConfig): z.ZodType<EntryLimits> {
  return written.transform((entry): EntryLimits => {
    const included =
      entry.enabled_tools ?? entry.includeTools?.map((name) => name.replace(/\(.*/s, "")) ?? entry.tools ?? undefined;
    const excluded = [entry.disabled_tools, entry.excludeTools, entry.disabledTools].flatMap((list) => list ?? []);
    const isFiltered = included !== undefined || excluded.length > 0;
    const timeout = client?.timeoutInMs ? entry.timeout : undefined;
    const inMs = (seconds?: number): number | undefined => seconds && Math.ceil(seconds * 1000);
    return {
      offers: isFiltered ? (tool) => (included?.includes(tool) ?? true) && !excluded.includes(tool) : undefined,
      startMs: inMs(entry.startup_timeout_sec) ?? entry.startup_timeout_ms ?? timeout,
      callMs: inMs(entry.tool_timeout_sec) ?? timeout,
    };
  });
}
