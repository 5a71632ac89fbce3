import { createHash } from "node:crypto";
import { resolve } from "node:path";
import type { ServerEntry } from "../connect/entry.ts";
import { realPath } from "../system/fs/real-path.ts";
import { UserError } from "../system/user-error.ts";

/** Tells a child which files are being fronted above it, so that a front started through any wrapper knows to stop. */
const CHAIN_VARIABLE = "RIG_FRONTS";
const NESTED = "is already being fronted by the mcp-rig that started this one";

export const SAME_FRONT = "It would start this same front again.";

/** This front, and those that started it. */
export interface Fronts {
  /** Whether an entry plainly leads back to one of them. */
  leadsBack(entry: ServerEntry): boolean;
  /** The entry, told of them. */
  mark(entry: ServerEntry): ServerEntry;
}

/** Throws if `file` is already fronted above us: that would go on for ever. */
export function frontsOf(file: string, env: NodeJS.ProcessEnv, ownPort?: number): Fronts {
  const above = env[CHAIN_VARIABLE]?.split(",") ?? [];
  if (above.includes(identity(file))) throw new UserError(`${file} ${NESTED}.`);
  const chain = [...above, identity(file)];
  return {
    leadsBack(entry) {
      if ("url" in entry) return ownPort !== undefined && isLocalPort(entry.url, ownPort);
      const { args = [], cwd = "." } = entry;
      const flagged = args.flatMap((arg, at) =>
        args[at - 1] === "--upstream" ? arg : (/^--upstream=(.+)$/s.exec(arg)?.[1] ?? []),
      );
      const fronted = flagged.at(-1) ?? entry.env?.MCP_UPSTREAM;
      return !!fronted && chain.includes(identity(resolve(cwd, fronted)));
    },
    mark: (entry) => ("url" in entry ? entry : { ...entry, env: { ...entry.env, [CHAIN_VARIABLE]: chain.join() } }),
  };
}

/** Whether a child's stderr shows that it was this front again, and stopped. */
export function stoppedAsNested(stderr: string): boolean {
  return stderr.includes(NESTED);
}

function identity(file: string): string {
  return createHash("sha256")
    .update(realPath(resolve(file)))
    .digest("hex")
    .slice(0, 12);
}

function isLocalPort(address: string, port: number): boolean {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return Number(url?.port || 80) === port && /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/.test(url?.hostname ?? "");
}
