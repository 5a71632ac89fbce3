import type { JsonObject } from "../system/json.ts";
import type { Capability, ListedServer } from "../toolset/listed-server.ts";
import type { ReplySlip } from "../toolset/protocols.ts";
import type { ApiName, Treatment } from "../toolset/treatment.ts";
import type { Guards, Scene } from "./guards/types.ts";
import type { Invocation, Task } from "./launch/task.ts";
import type { Reader, ReadingScene } from "./reading/types.ts";

/** All that we know of one MCP client. */
export interface Client {
  /** Its name for `--client`. */
  name: string;
  title: string;
  /** Present if `install`, `try` and `doctor` can work on its config. */
  config?: ConfigFacts;
  /** Present if `probe` can run it. */
  launch?: LaunchFacts;
  /** Present if `lint` can predict what it does to a tool. */
  rules?: ToolRules;
}

/** What a client does to tools on their way to its model, with its default settings. */
export interface ToolRules {
  /** `measured` on a real run of this version, or `reported` by its makers or users, with where. */
  basis: { kind: "measured" | "reported"; source: string };
  /** Absent where the user picks among the vendors. */
  api?: ApiName;
  /** Whether it takes up 2026-07-28 with a stdio server that offers it. */
  speaksModern: boolean;
  /** How many tools of its own it puts in a request, which count against the API's limit. */
  ownTools: number;
  /** What it declares to a server, where that is known. */
  declares?: readonly Capability[];
  /** How many characters of a server's instructions are in its first request, where that is known. */
  instructionsKept?: number;
  /** One treatment for each of `listedTools(server, speaksModern)`, in the order of the servers. */
  treat(servers: readonly ListedServer[]): Treatment[];
}

export type ClientConfig = Pick<Client, "name" | "title"> & ConfigFacts;
export type RunnableClient = Pick<Client, "name" | "title" | "rules"> & LaunchFacts;
export type RuledClient = Pick<Client, "name" | "title"> & ToolRules;

/** How to run a client with no account, against the scripted model. */
export interface LaunchFacts {
  /** The name of its executable. */
  program: string;
  invoke(task: Task): Invocation;
  /** Unrelated programs have that name too, so finding one on the PATH is no reason to run it. */
  onlyIfNamed?: true;
  /** When it has a tool search of its own. Completes "It has one …". */
  searchNeeds?: string;
  /** What to add to a run so that it has no shell, file or web tools, while the servers of these keys keep theirs. */
  withoutOwnTools?(keys: readonly string[]): Partial<Pick<Invocation, "args" | "env" | "files">>;
}

/** The system that a client runs on. */
export interface Host {
  platform: string;
  env: NodeJS.ProcessEnv;
}

/** Where a client keeps its user-level config. The file may not exist yet. */
export interface ConfigPlace {
  path: string;
  /** Why this file was chosen, when there was a choice. */
  note?: string;
}

/** Where a client keeps its config, in which format, and how it treats the servers in it. */
interface ConfigFacts {
  format: "json" | "toml";
  /** The slips in a reply that it was seen to take, though the TypeScript SDKs refuse them. */
  tolerates?: readonly ReplySlip[];
  /** The top-level key that maps names to servers. */
  container: string;
  locate(host: Host): ConfigPlace;
  /** Matches paths, written with `/`, that only this client uses. */
  ownFiles: RegExp;
  /** Its config file inside a project. */
  projectFile?: string;
  /** The user-level files that it merges, if there are several. */
  userFiles?(host: Host): string[];
  /** Other files of a project that it reads. */
  moreProjectFiles?: readonly string[];
  /** Where it looks for a project's files when started in a folder, nearest first, if not in that folder alone. */
  projectFolders?(folder: string): string[];
  /** Its folders, in which people also put servers under names that it does not read. */
  ownFolders?(host: Host, folder: string): string[];
  /** It does not start at all if it refuses a config of these scopes. */
  stopsFor?: readonly ReadingScene["scope"][];
  /** Where else in the user-level file it keeps servers for a project folder. */
  projectContainer?(folder: string): string[];
  /** Fields that a stdio entry needs beside `command`, `args` and `env`. */
  stdioFields?: JsonObject;
  /** It writes `command` as a list that holds the arguments too, and `environment` for `env`. */
  commandAsList?: boolean;
  /** An entry's `timeout` is in milliseconds. */
  timeoutInMs?: boolean;
  /**
   * Which of the user's variables a server gets: `all` that the client has, or a few and those that its entry names,
   * in a list under `env_vars`, or in `env` by a reference or by a `copy` of the value.
   */
  passesVariables: "all" | "env_vars" | "copy" | ((name: string) => string);
  /** Which of these variables a server gets unnamed, where that is more than a few and fewer than all. */
  inherits?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Whether it drops this variable from an entry's `env`. */
  dropsVariable?(name: string): boolean;
  /** What makes it reject the whole file. */
  rejects?: readonly ("comment" | "trailing comma" | "byte-order mark")[];
  /** What it fills in: `${NAME}`, `$NAME` and `{env:NAME}` anywhere, `~` at the start of a command, argument or working folder. */
  expands?: readonly ("${NAME}" | "$NAME" | "{env:NAME}" | "~")[];
  /** It is started from a dock or menu, so it has neither a shell's PATH nor a useful working folder. */
  windowed?: boolean;
  /** It starts every server in a folder of its own choosing, whatever `cwd` says. */
  ignoresCwd?: boolean;
  /** How many tools it takes in a request, where no rule of one model's API says. */
  mostTools?: { count: number; advice: string; basis: string };
  /** It follows a redirect to another origin. */
  followsRedirects?: boolean;
  /** It cannot use the older HTTP+SSE transport. */
  lacksSse?: boolean;
  /** It never asks for a second page of tools. */
  firstPageOnly?: boolean;
  /** How it reads its config. Loaded on demand, to keep start-up short. */
  reader(): Promise<Reader>;
  /** The rules that guard the tools of one list of servers. */
  guards(scene: Scene): Guards;
  /** Keys for an entry that stands in for these entries, beside `timeout`. */
  frontFields?(entries: readonly unknown[]): JsonObject;
  /** What to do so that it reads its config again. */
  reload: string;
  /** What is wrong with a server's name or settings, for this client alone, and the fix. */
  entryIssue?(name: string, entry: JsonObject): string | undefined;
  /** The name under which its model sees a tool, where two tools can end up with the same one. */
  modelName?(server: string, tool: string): string;
  /** Why it will refuse or drop a tool of this name. */
  toolNameIssue?(server: string, tool: string): string | undefined;
}
