/** Finds the servers in a file of which nobody said whose it is. */
import { resolve } from "node:path";
import { clientConfigNamed, clientOfFile } from "../clients/known.ts";
import type { DataFile } from "../data/data-file.ts";
import { examine } from "../data/issues.ts";
import { isObject } from "../system/json.ts";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import { objectAt, textsAt, valueAt } from "../system/value-at.ts";
import { series } from "../system/words.ts";
import type { Dialect } from "./dialect.ts";
import { isDisabled } from "./entry-schema.ts";
import { projectOf } from "./project-servers.ts";
import { isOpencodeList, type ServerList, serverListAt, serverLists } from "./read-config.ts";
import { TAKEN_OVER, type TakenOver, takenOverSchema } from "./taken-over.ts";

export interface UpstreamList extends Dialect {
  /** In the file's order. `path` leads to the entry. */
  entries: { key: string; path: readonly string[]; written: unknown; isOff: boolean }[];
  takenOver?: TakenOver;
}

/** The first list that is not empty and, in Claude Code's file, that of the working folder. Throws if there is none. */
export async function upstreamList(data: DataFile, file: string): Promise<UpstreamList> {
  const lists = serverLists(data.value);
  const main = lists.find(({ servers }) => servers?.size !== 0) ?? lists[0];
  const project = projectList(data.value, file, Boolean(main?.servers?.size));
  const switchedOff = project ? textsAt(data.value, ...project.path.slice(0, -1), "disabledMcpServers") : [];
  // A project's server hides the user's server of the same name.
  const entries = new Map<string, UpstreamList["entries"][number]>();
  for (const { path, servers = [] } of [main, project].filter((list) => list !== undefined)) {
    for (const [key, written] of servers) {
      entries.set(key, { key, path: [...path, key], written, isOff: isDisabled(written) || switchedOff.includes(key) });
    }
  }
  if (entries.size === 0 || (main && !main.servers)) throw await noServers(data, file, main);
  return { entries: [...entries.values()], ...(await dialectOf(data, resolve(file), main)) };
}

async function dialectOf(data: DataFile, file: string, list?: ServerList): Promise<Omit<UpstreamList, "entries">> {
  const mark = valueAt(data.value, [TAKEN_OVER]);
  if (mark === undefined) {
    return { config: file, client: list && isOpencodeList(list) ? clientConfigNamed("opencode") : clientOfFile(file) };
  }
  const read = examine(mark, takenOverSchema);
  if ("issues" in read)
    throw await data.errorFor(read.issues.map((issue) => ({ ...issue, path: [TAKEN_OVER, ...issue.path] })));
  return { config: read.data.config, client: clientConfigNamed(read.data.client), exact: true, takenOver: read.data };
}

/** Where the file has no other servers at all, one project's will do from any folder. */
function projectList(root: unknown, file: string, hasOwn: boolean): ServerList | undefined {
  const claudeCode = clientConfigNamed("claude-code");
  const listOf = (folder: string): ServerList | undefined =>
    serverListAt(root, claudeCode.projectContainer?.(folder) ?? []);
  const folders = Object.keys(objectAt(root, "projects"));
  const here = folders.length > 0 ? listOf(projectOf(claudeCode, root, process.cwd())) : undefined;
  if (hasOwn || here?.servers?.size) return here;
  const [only, ...others] = folders.filter((folder) => listOf(folder)?.servers?.size);
  if (only === undefined || others.length === 0) return only === undefined ? undefined : listOf(only);
  throw new UserError(
    `${file} has servers only for ${series([only, ...others], "and")}. Run mcp-rig in one of those folders.`,
  );
}

async function noServers(data: DataFile, file: string, list?: ServerList): Promise<UserError> {
  if (list) {
    const message = list.servers ? "holds no server." : "must be an object with a key for each server.";
    return data.errorFor([{ path: list.path, message }]);
  }
  if (/\.toml$/i.test(file)) return new UserError(`${file} has no server. Codex writes each as [mcp_servers.NAME].`);
  const keys = isObject(data.value) ? Object.keys(data.value) : [];
  const near = keys.find((key) => didYouMean(key, ["mcpServers"]));
  const hint = near
    ? `Is ${JSON.stringify(near)} a slip?`
    : 'It should look like {"mcpServers": {"key": {"command": "…", "args": []}}}.';
  return new UserError(`${file} has no "mcpServers". ${hint}`);
}
