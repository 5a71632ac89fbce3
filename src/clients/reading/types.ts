/** What a client makes of its config: which entries it takes, and how it then starts them. */
import type { ServerEntry } from "../../connect/entry.ts";
import type { DataPath } from "../../data/issues.ts";
import type { JsonObject } from "../../system/json.ts";
import type { Scene } from "../guards/types.ts";

export interface ReadingScene extends Scene {
  /** The parsed config. */
  root: JsonObject;
  /** The client's user-level file, one that it finds in `project`, or a file that it would have to be told of. */
  scope: "user" | "project" | "other";
  /** An entry held only to the form that all clients share. It has `written` unless it is invalid or switched off. */
  plainEntry(written: unknown): EntryReading;
}

export interface Flaw {
  /** An error stops a server or its tools from working. A warning may, depending on something that we cannot see. */
  severity: "error" | "warning";
  /** Stable, for scripts. */
  code: string;
  /** The cause and the fix. */
  message: string;
  /** The path to the value: in an entry, as a `ServerEntry` has it or as it is written, or else in the file. */
  at?: DataPath;
  /** The rule's source, where that is not the reading's own. */
  basis?: string;
  /** The client starts no server at all because of it. */
  stopsAll?: boolean;
}

/** A setting that keeps tools from the model. */
export interface ToolFilter {
  /** Names the setting, as the subject of a sentence. */
  source: string;
  at?: DataPath;
  hides(tool: string): boolean;
  /** It is known to aim at this server's tools, before they are listed. */
  isAimed: boolean;
}

export interface EntryReading {
  flaws: Flaw[];
  /** The user has switched it off. */
  isOff?: boolean;
  /** The command or address that the client takes from the entry, before it fills anything in. */
  written?: ServerEntry;
  /** What the client starts or reaches. Absent if it refuses the entry. */
  entry?: ServerEntry;
  /** It needs a value that only the client has, so that `entry` is not whole. */
  isPartial?: boolean;
  /** The variables that went into `entry`. */
  used?: ReadonlyMap<string, string>;
  filters?: ToolFilter[];
  /** The entry's own limit on starting. */
  startMs?: number;
  /** The client itself does not start if this server fails. */
  isRequired?: boolean;
}

export interface ListedEntry {
  name: string;
  path: readonly string[];
  written: unknown;
}

export interface ConfigReading {
  /** The version that the rules were measured on, or their source. */
  basis: string;
  flaws?: Flaw[];
  /** The entries, where they are not simply those of the client's container. */
  entries?: ListedEntry[];
  /** How long it waits for a server whose entry sets no limit, and how to change that. */
  start?: { ms: number; advice: string };
  /** Files beside its configs that must parse, or it does not start. */
  needs?: readonly string[];
  /** Where a server starts unless its entry says otherwise. */
  folder: string;
  /** What a server gets without asking. */
  inherited: NodeJS.ProcessEnv;
  /** Why it starts none of these servers until the user agrees, and how to agree. */
  distrust?: string;
  /** It asks the user before it starts this server. */
  asksBefore?(name: string): boolean;
  entry(name: string, written: unknown): EntryReading;
}

export type Reader = (scene: ReadingScene) => ConfigReading;
