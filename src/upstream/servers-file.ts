import { dirname, resolve } from "node:path";
import { addressOf } from "../connect/address.ts";
import { entrySchema, isDisabled, type ServerEntry } from "../connect/entry.ts";
import { type DataFile, openDataFile } from "../data/data-file.ts";
import { type DataIssue, examine } from "../data/issues.ts";
import { hideSecrets } from "../events/redact.ts";
import { isObject, own } from "../system/json.ts";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import { frontsOf, SAME_FRONT } from "./same-front.ts";
import { fillAndKeepSecrets } from "./secrets.ts";

export interface UpstreamFile {
  /** A file with `mcpServers`, as clients write it. */
  file: string;
  /** Where `${NAME}` and the minimal environment come from; ours unless given. */
  env?: NodeJS.ProcessEnv;
  /** The port that this front serves HTTP on, so that an entry that points at it is skipped. */
  ownPort?: number;
}

export interface Servers {
  /** In the file's order, with variables filled in. */
  usable: { key: string; entry: ServerEntry }[];
  /** As the `upstream` event reports them. */
  leftOut: { server: string; state: "failed" | "skipped"; reason: string }[];
}

const WHAT = "the upstream file";
/** Most clients; VS Code's `mcp.json`; its `settings.json`. */
const CONTAINERS = [["mcpServers"], ["servers"], ["mcp", "servers"]];

/**
 * Reads a client's own config. A faulty entry costs only itself, as it would in the client;
 * the result is a `UserError` only when issues leave nothing to serve.
 */
export async function readServers({ file, env = process.env, ownPort }: UpstreamFile): Promise<Servers> {
  const data = await openDataFile(file, WHAT);
  const fronts = frontsOf(file, env, ownPort);
  const variables = { workspaceFolder: workspaceOf(file), ...env };
  const { path, entries } = await containerIn(data, file);
  const servers: Servers = { usable: [], leftOut: [] };
  const issues: DataIssue[] = [];

  for (const [key, written] of entries) {
    const skip = (reason: string): unknown => servers.leftOut.push({ server: key, state: "skipped", reason });
    const read = isDisabled(written) ? undefined : readEntry(written, variables);
    if (!read) skip("It is disabled.");
    else if ("issues" in read) {
      const placed = read.issues.map((issue) => ({ ...issue, path: [...path, key, ...issue.path] }));
      issues.push(...placed);
      servers.leftOut.push({ server: key, state: "failed", reason: (await data.errorFor(placed)).message });
    } else if (fronts.leadsBack(read.data)) skip(SAME_FRONT);
    else servers.usable.push({ key, entry: fronts.mark(read.data) });
  }
  if (servers.usable.length === 0 && issues.length > 0) throw await data.errorFor(issues);
  return servers;
}

function readEntry(written: unknown, env: NodeJS.ProcessEnv): { data: ServerEntry } | { issues: DataIssue[] } {
  const checked = examine(written, entrySchema);
  try {
    if ("issues" in checked) return checked;
    const entry = fillAndKeepSecrets(checked.data, env);
    if ("url" in entry) addressOf(entry);
    return { data: entry };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { issues: [{ path: [], message: `cannot be used: ${hideSecrets(error.message)}` }] };
  }
}

async function containerIn(data: DataFile, file: string): Promise<{ path: string[]; entries: [string, unknown][] }> {
  const found = CONTAINERS.map((path) => ({
    path,
    value: path.reduce((value, key) => (isObject(value) ? own(value, key) : undefined), data.value),
  })).filter(({ value }) => value !== undefined);
  for (const { path, value } of found) {
    if (!isObject(value))
      throw await data.errorFor([{ path, message: "must be an object with a key for each server." }]);
    if (Object.keys(value).length > 0) return { path, entries: Object.entries(value) };
  }
  if (found[0]) throw await data.errorFor([{ path: found[0].path, message: "holds no server." }]);
  const keys = isObject(data.value) ? Object.keys(data.value) : [];
  const near = keys.find((key) => didYouMean(key, ["mcpServers"]));
  const hint = near
    ? `Is ${JSON.stringify(near)} a slip?`
    : 'It should look like {"mcpServers": {"key": {"command": "…", "args": []}}}.';
  throw new UserError(`${file} has no "mcpServers". ${hint}`);
}

/** The editors' `${workspaceFolder}`: the project that holds the file, or its `.vscode` or `.cursor` folder. */
function workspaceOf(file: string): string {
  return dirname(resolve(file)).replace(/[\\/]\.(vscode|cursor)$/, "");
}
