import type { JsonObject } from "../system/json.ts";
import type { Invocation, Task } from "./launch/task.ts";

/** All that we know of one MCP client. */
export interface Client {
  /** Its name for `--client`. */
  name: string;
  title: string;
  /** Present if `install`, `try` and `doctor` can work on its config. */
  config?: ConfigFacts;
  /** Present if `probe` can run it. */
  launch?: LaunchFacts;
}

export type ClientConfig = Pick<Client, "name" | "title"> & ConfigFacts;
export type RunnableClient = Pick<Client, "name" | "title"> & LaunchFacts;

/** How to run a client with no account, against the scripted model. */
interface LaunchFacts {
  /** The name of its executable. */
  program: string;
  invoke(task: Task): Invocation;
  /** The arguments that sign in to an HTTP server before a run, for a client that has such a command. */
  signIn?(server: string): string[];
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
  /** The top-level key that maps names to servers. */
  container: string;
  locate(host: Host): ConfigPlace;
  /** Matches paths, written with `/`, that only this client uses. */
  ownFiles: RegExp;
  /** Its config file inside a project. */
  projectFile?: string;
  /** Where else in the user-level file it keeps servers for a project folder. */
  projectContainer?(folder: string): string[];
  /** Fields that a stdio entry needs beside `command`, `args` and `env`. */
  stdioFields?: JsonObject;
  /** What makes it reject the whole file. */
  rejects?: readonly ("comment" | "trailing comma" | "byte-order mark")[];
  /** What it fills in: `${NAME}` and `$NAME` anywhere, `~` at the start of a command, argument or working folder. */
  expands?: readonly ("${NAME}" | "$NAME" | "~")[];
  /** It is started from a dock or menu, so it has neither a shell's PATH nor a useful working folder. */
  windowed?: boolean;
  /** It starts every server in a folder of its own choosing, whatever `cwd` says. */
  ignoresCwd?: boolean;
  /** It never asks for a second page of tools. */
  firstPageOnly?: boolean;
  /** What to do so that it reads its config again. */
  reload: string;
  /** What is wrong with a server's name or settings, for this client alone, and the fix. */
  entryIssue?(name: string, entry: JsonObject): string | undefined;
  /** The name under which its model sees a tool, where two tools can end up with the same one. */
  modelName?(server: string, tool: string): string;
  /** Why it will refuse or drop a tool of this name. */
  toolNameIssue?(server: string, tool: string): string | undefined;
}
