/** A client as data: the form that `probe --client FILE` reads, and in which most built-in clients are written. */
import { stringifyJson } from "../../system/exact-number.ts";
import type { ApiName } from "../../toolset/treatment.ts";
import type { LaunchFacts } from "../types.ts";
import { fillData, fillText, placeholdersIn, valuesOf } from "./placeholders.ts";
import { apiVariables, type Step, type Task } from "./task.ts";

/** A program and its arguments. */
export type Words = readonly [string, ...string[]];

/** `description-schema.ts` says what each field means. */
export interface Description {
  command: Words;
  version?: Words;
  setup?: readonly Words[];
  signIn?: Words;
  api?: ApiName;
  model?: string;
  env?: Readonly<Record<string, string>>;
  files?: Readonly<Record<string, unknown>>;
  server?: { stdio?: unknown; http?: unknown };
}

const USUAL_ENTRY = { stdio: { command: "{server_program}", args: "{server_args}" }, http: { url: "{server_url}" } };

/** How to run the client that a description describes. `dir` is the folder of its file. */
export function described(description: Description, dir = ""): LaunchFacts {
  const { command, version, setup = [], signIn, api, env = {}, files = {} } = description;
  const [program] = command;
  const entry = { ...USUAL_ENTRY, ...description.server };
  return {
    program,
    invoke(given) {
      const task: Task = { ...given, model: given.model ?? description.model };
      const entries = Object.entries(task.servers).map(([name, server]) => {
        const own = { ...valuesOf({ ...task, servers: { [name]: server } }), dir };
        return [name, fillData("url" in server ? entry.http : entry.stdio, own)] as const;
      });
      const servers = Object.fromEntries(entries);
      const values = { ...valuesOf(task), dir, servers, server_list: entries.map(([, each]) => each) };
      const step = ([first, ...rest]: Words): Step => ({
        ...(first !== program && { command: fillText(first, values) }),
        args: rest.map((word) => fillText(word, values)),
      });
      const variables = Object.entries(env).filter(([, text]) => fillData(text, values) !== undefined);
      const content = (value: unknown): string =>
        typeof value === "string" ? fillText(value, values) : stringifyJson(fillData(value, values));
      return {
        args: step(command).args,
        env: {
          // A key in a variable that the client never reads would be blamed on it when a server inherits that.
          ...(placesKey(description) ? {} : apiVariables(task.modelUrl, api)),
          ...Object.fromEntries(variables.map(([name, text]) => [name, fillText(text, values)])),
        },
        files: Object.fromEntries(Object.entries(files).map(([path, value]) => [inHome(path), content(value)])),
        setup: setup.map(step),
        signIn: signIn && step(signIn),
        version: version && step(version),
      };
    },
  };
}

/** A key of `files` as a path inside the home folder. */
export function inHome(path: string): string {
  return path.replace(/^(~|\{home\})[/\\]/, "");
}

function placesKey(description: Description): boolean {
  return placeholdersIn(JSON.stringify(description)).includes("api_key");
}
