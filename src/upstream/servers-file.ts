import { dirname, resolve } from "node:path";
import { entrySchema, isDisabled } from "../client-config/entry-schema.ts";
import { readAnyConfig, type ServerList, serverLists } from "../client-config/read-config.ts";
import { addressOf } from "../connect/address.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { fillAndKeepSecrets } from "../connect/entry-secrets.ts";
import type { DataFile } from "../data/data-file.ts";
import { type DataIssue, examine } from "../data/issues.ts";
import { commandSecrets } from "../secrets/command.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { isObject } from "../system/json.ts";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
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
  usable: { key: string; entry: ServerEntry }[];
  /** As the `upstream` event reports them. */
  leftOut: { server: string; state: "failed" | "skipped"; reason: string }[];
}

/**
 * Reads a client's own config. An invalid entry is left out and the others are served, as in the client.
 * Throws a `UserError` only when that leaves nothing to serve.
 */
export async function readServers({
  file,
  env = process.env,
  ownPort,
  secrets = commandSecrets,
}: UpstreamFile): Promise<Servers> {
  const data = await readAnyConfig(file, "the upstream file");
  const fronts = frontsOf(file, env, ownPort);
  const variables = { workspaceFolder: workspaceFolder(file), ...env };
  const { path, servers: entries } = await listToServe(data, file);
  const servers: Servers = { usable: [], leftOut: [] };
  const issues: DataIssue[] = [];

  for (const [key, written] of entries) {
    const skip = (reason: string): unknown => servers.leftOut.push({ server: key, state: "skipped", reason });
    const read = isDisabled(written) ? undefined : readEntry(written, variables, secrets);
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

function readEntry(
  written: unknown,
  env: NodeJS.ProcessEnv,
  secrets: Redactor,
): { data: ServerEntry } | { issues: DataIssue[] } {
  const checked = examine(written, entrySchema);
  try {
    if ("issues" in checked) return checked;
    const entry = fillAndKeepSecrets(checked.data, env, secrets);
    if ("url" in entry) addressOf(entry);
    return { data: entry };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { issues: [{ path: [], message: `cannot be used: ${secrets.hide(error.message)}` }] };
  }
}

/** The first list that is not empty. */
async function listToServe(data: DataFile, file: string): Promise<Required<ServerList>> {
  const lists = serverLists(data.value);
  const list = lists.find(({ servers }) => servers?.size !== 0) ?? lists[0];
  if (list?.servers?.size) return { ...list, servers: list.servers };
  if (list) {
    const message = list.servers ? "holds no server." : "must be an object with a key for each server.";
    throw await data.errorFor([{ path: list.path, message }]);
  }
  if (/\.toml$/i.test(file)) throw new UserError(`${file} has no server. Codex writes each as [mcp_servers.NAME].`);
  const keys = isObject(data.value) ? Object.keys(data.value) : [];
  const near = keys.find((key) => didYouMean(key, ["mcpServers"]));
  const hint = near
    ? `Is ${JSON.stringify(near)} a slip?`
    : 'It should look like {"mcpServers": {"key": {"command": "…", "args": []}}}.';
  throw new UserError(`${file} has no "mcpServers". ${hint}`);
}

/** The editors' `${workspaceFolder}`: the project that holds the file, or its `.vscode` or `.cursor` folder. */
function workspaceFolder(file: string): string {
  return dirname(resolve(file)).replace(/[\\/]\.(vscode|cursor)$/, "");
}
