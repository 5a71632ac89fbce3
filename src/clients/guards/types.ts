/** What a client's settings say about who may call which tool, and how to say the same of another name. */
import type { JsonObject } from "../../system/json.ts";
import type { Host } from "../types.ts";

/** Strictest first. With `default` no rule applies, and the client's mode decides whether it asks. */
export const DECISIONS = ["deny", "ask", "default", "allow"] as const;
export type Decision = (typeof DECISIONS)[number];

export interface GuardedTool {
  name: string;
  annotations?: JsonObject;
}

/** One list of servers, and the way to the settings around it. */
export interface Scene {
  host: Host;
  /** The file that holds the list. */
  config: string;
  /** The folder that the servers are for. Absent if they are for every folder. */
  project?: string;
  /** The working folder. */
  folder: string;
  servers: ReadonlyMap<string, unknown>;
  /** JSON, TOML or a Markdown file's front matter. A missing file is empty, and a broken one a `UserError`. */
  read(path: string): JsonObject;
}

export interface Rule {
  tool: string;
  decision: Exclude<Decision, "default">;
}

/** A rule as it is written: an item of a list, a key of an object, a whole file, or keys of the server's own entry. */
export type Addition =
  | { file: string; path: string[]; item: string }
  | { file: string; path: string[]; key: string; value: string }
  | { file: string; text: string }
  | { fields: JsonObject };

/** All the rules that are in force together somewhere: everywhere, in one project, or for one agent. */
export interface Rulebook {
  /** Where its own rules are written, for messages. */
  source: string;
  decide(server: string, tool: GuardedTool): Decision;
  /** The same with every allowance counted, where `decide` leaves out those that are not to be carried over. */
  asWritten?(server: string, tool: GuardedTool): Decision;
  /** The server's tools that some deny or ask rule covers, listed or not: plain names, and patterns with `*` and `?`. */
  patterns(server: string): string[];
  /** Absent if rules cannot be added. */
  write?(server: string, rules: readonly Rule[]): Addition[];
  /** How to write guards that are the user's own from then on, where that is not as `write` does. */
  writeForGood?(server: string, rules: readonly Rule[]): Addition[];
  /** A rule that is added beats a stricter one. */
  lastWins?: boolean;
}

export interface Guards {
  /** The first holds wherever the servers are loaded. Each other one is that and more, in a narrower place. */
  books: [Rulebook, ...Rulebook[]];
  /** Why a server cannot move behind the entry named `front`. It is asked before its tools are known, and again after. */
  obstacle(server: string, tools: readonly GuardedTool[], front: string): string | undefined;
  /**
   * The obstacle that would stop a call of this tool, and does not behind the front. A list of what may run is none, since
   * one that lets the front run was written for it.
   */
  escapedGuard?(server: string, tool: GuardedTool, front: string): string | undefined;
  /** Why a server cannot join an entry that is already in use. */
  newcomerObstacle?(server: string, front: string): string | undefined;
  /** What the user should check, since we cannot. */
  notes?(front: string): string[];
}

export function isGuard(decision: Decision): boolean {
  return decision === "deny" || decision === "ask";
}
