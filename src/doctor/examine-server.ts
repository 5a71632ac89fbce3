import { entrySchema, isDisabled } from "../client-config/entry-schema.ts";
import type { ConfigTarget } from "../clients/known.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { examine, pathText } from "../data/issues.ts";
import { keepSecret } from "../secrets/command.ts";
import { secretsInConfig } from "../secrets/in-config.ts";
import { isObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { checkCopy } from "./copy-check.ts";
import { expandEntry, expandInDialect, withVariablesOfFront } from "./expand.ts";
import type { EntryFinding } from "./finding.ts";
import { checkPaths } from "./path-checks.ts";
import { type Visit, visitServer } from "./visit.ts";

export interface DiagnoseOptions {
  connect: boolean;
  timeoutMs: number;
}

interface Examined extends Partial<Visit> {
  findings: EntryFinding[];
  entry?: ServerEntry;
  skipped?: "disabled" | "unchecked";
}

/** Checks one entry as it is written and, if asked, the server behind it. */
export async function examineServer(
  name: string,
  written: unknown,
  { client, path }: ConfigTarget,
  wasInstalled: boolean,
  { connect, timeoutMs }: DiagnoseOptions,
): Promise<Examined> {
  // A finding may quote the entry, and a failing server may print its settings.
  secretsInConfig(written).forEach(keepSecret);
  if (isDisabled(written)) return { findings: [], skipped: "disabled" };
  const parsed = examine(written, entrySchema);
  if ("issues" in parsed) {
    return {
      findings: parsed.issues.map(({ path: at, message }) => ({
        severity: "error",
        code: "invalid_entry",
        at,
        message: `${pathText(at) || "It"} ${message.replace(/\.?$/, ".")}`,
      })),
    };
  }
  const entry = parsed.data;
  const issue = isObject(written) ? client.entryIssue?.(name, written) : undefined;
  const findings: EntryFinding[] = issue ? [{ severity: "error", code: "invalid_entry", message: issue }] : [];

  let expanded: ServerEntry;
  try {
    expanded = expandInDialect(written, { client, path }) ?? expandEntry(entry, client);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    findings.push({
      severity: "warning",
      code: "unset_variable",
      message: `It was checked only in part: here, ${error.message}`,
    });
    if ("command" in entry && !`${entry.command}${entry.cwd}`.includes("${")) {
      const bare = expandEntry({ command: entry.command, cwd: entry.cwd }, client);
      if ("command" in bare) findings.push(...checkPaths(bare, client));
    }
    return { entry, skipped: "unchecked", findings };
  }
  if ("command" in expanded) {
    findings.push(...checkPaths(expanded, client), ...(await checkCopy(expanded, wasInstalled)));
    const cannotStart = findings.some(
      ({ severity, code, at }) => severity === "error" && at?.[0] === "command" && code !== "older_copy",
    );
    if (cannotStart) return { entry, findings };
    expanded = await withVariablesOfFront(expanded, client);
    if (client.ignoresCwd) expanded = { ...expanded, cwd: undefined };
  }
  if (!connect) return { entry, findings };
  const visit = await visitServer(expanded, client, timeoutMs);
  return {
    ...visit,
    entry,
    findings: [...findings, ...visit.findings],
    skipped: visit.measured ? undefined : "unchecked",
  };
}
