import { dirname } from "node:path";
import { readAnyConfig } from "../client-config/read-config.ts";
import { inheritedBehindFront, type ReadEntry, readEntry } from "../client-config/read-entry.ts";
import type { TakenOver } from "../client-config/taken-over.ts";
import { upstreamList } from "../client-config/upstream-list.ts";
import type { DataIssue } from "../data/issues.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { frontsOf, SAME_FRONT } from "./same-front.ts";

export interface UpstreamFile {
  /** Any client's config. */
  file: string;
  /** Where `${NAME}` and the minimal environment come from; ours unless given. */
  env?: NodeJS.ProcessEnv;
  /** The port that this front serves HTTP on, so that an entry that points at it is skipped. */
  ownPort?: number;
  /** What comes to know the entries' secrets; the command's unless given. */
  secrets?: Redactor;
}

export interface Servers {
  /** In the file's order, with variables filled in. */
  usable: ({ key: string } & ReadEntry)[];
  /** As the `upstream` event reports them. */
  leftOut: { server: string; state: "failed" | "skipped"; reason: string }[];
  /** For the private file of a take-over: what it says of itself, and its entries as they were written. */
  taken?: { takenOver: TakenOver; written: ReadonlyMap<string, unknown> };
}

/**
 * Reads a client's own config. An invalid entry is left out and the others are served, as in the client.
 * Throws a `UserError` only when that leaves nothing to serve.
 */
export async function readServers({ file, env = process.env, ownPort, secrets }: UpstreamFile): Promise<Servers> {
  const data = await readAnyConfig(file, "the upstream file");
  const fronts = frontsOf(file, env, ownPort);
  const { entries, takenOver, ...dialect } = await upstreamList(data, file);
  const inherited =
    takenOver &&
    inheritedBehindFront(
      entries.map(({ written }) => written),
      dialect,
      env,
    );
  const reading = { ...dialect, env: { workspaceFolder: workspaceFolder(dialect.config), ...env }, inherited, secrets };
  const servers: Servers = { usable: [], leftOut: [] };
  if (takenOver) servers.taken = { takenOver, written: new Map(entries.map(({ key, written }) => [key, written])) };
  const issues: DataIssue[] = [];

  for (const { key, path, written, isOff } of entries) {
    const skip = (reason: string): unknown => servers.leftOut.push({ server: key, state: "skipped", reason });
    const read = isOff ? undefined : readEntry(written, reading);
    if (!read) skip("It is disabled.");
    else if ("issues" in read) {
      const placed = read.issues.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));
      issues.push(...placed);
      servers.leftOut.push({ server: key, state: "failed", reason: (await data.errorFor(placed)).message });
    } else if (fronts.leadsBack(read.data.entry)) skip(SAME_FRONT);
    else servers.usable.push({ ...read.data, key, entry: fronts.mark(read.data.entry) });
  }
  if (servers.usable.length === 0 && issues.length > 0) throw await data.errorFor(issues);
  return servers;
}

/** The editors' `${workspaceFolder}`: the project that holds the file, or its `.vscode` or `.cursor` folder. */
function workspaceFolder(file: string): string {
  return dirname(file).replace(/[\\/]\.(vscode|cursor)$/, "");
}
