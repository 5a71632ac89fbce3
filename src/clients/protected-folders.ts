/**
 * On macOS, Claude Desktop starts servers through a helper that disclaims them, so they have neither its access to the
 * protected folders nor Terminal's. This rests on users' reports, and does not strike on every Mac:
 * https://github.com/anthropics/claude-code/issues/90373, https://github.com/proofsh/granola-mcp-server/pull/4
 */
import { isAbsolute, join, relative, sep } from "node:path";
import { realPath } from "../system/fs/real-path.ts";
import { homeFolder } from "./folders.ts";
import type { Host } from "./types.ts";

const PROTECTED = ["Documents", "Desktop", "Downloads", "Library/CloudStorage", "Library/Mobile Documents"];

interface Started {
  command: string;
  args?: readonly string[];
  env?: Readonly<Record<string, string>>;
}

export interface ProtectedPath {
  path: string;
  /** As `Documents`. */
  folder: string;
  /** Where it stands in the entry. */
  at: PropertyKey[];
}

/** The paths in an entry that this client's servers may be unable to open on this host. */
export function protectedPathsIn(
  { command, args = [], env = {} }: Started,
  client: { name: string },
  host: Host,
): ProtectedPath[] {
  if (host.platform !== "darwin" || client.name !== "desktop") return [];
  const values = [
    { path: command, at: ["command"] },
    ...args.map((arg, index) => ({ path: arg.replace(/^--[\w-]+=/, ""), at: ["args", index] })),
    // A list of folders to search may hold one that is never needed.
    ...Object.entries(env).flatMap(([name, path]) => (path.includes(":/") ? [] : [{ path, at: ["env", name] }])),
  ];
  const home = homeFolder(host);
  return values.flatMap(({ path, at }) => {
    const folder = isAbsolute(path) ? protectedFolderOf(path, home) : undefined;
    return folder === undefined ? [] : [{ path, folder, at }];
  });
}

/** The cause, and a place that works. */
export function protectedPathAdvice({ path, folder }: ProtectedPath, host: Host, fix?: string): string {
  const cause = `${path} is in ${folder}, which macOS may close to Claude Desktop's servers ("Operation not permitted").`;
  return `${cause} ${fix ?? `Move it to a folder that is not protected, such as ${join(homeFolder(host), "mcp")}.`}`;
}

/** Both a link and what it leads to must be readable. A Mac's disk ignores case. */
function protectedFolderOf(path: string, home: string): string | undefined {
  const below = [relative(home, path), relative(realPath(home), realPath(path))].map(
    (inner) => `${inner.replaceAll(sep, "/").toLowerCase()}/`,
  );
  return PROTECTED.find((folder) => below.some((inner) => inner.startsWith(`${folder.toLowerCase()}/`)));
}
