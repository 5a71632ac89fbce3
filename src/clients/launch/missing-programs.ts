/** Finds, before any run, the commands of a description that could never start. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type DataIssue, type DataPath, valueText } from "../../data/issues.ts";
import { type Environment, findProgram, variableIn } from "../../system/process/environment.ts";
import type { Description, Words } from "./description.ts";
import { placeholdersIn } from "./placeholders.ts";

/** What the command line changes about a run. */
export interface Overrides {
  /** Stands in for the program of `command`. */
  bin?: string;
  env: Environment;
}

export function missingPrograms(description: Description, dir: string, { bin, env }: Overrides): DataIssue[] {
  const { command, version, signIn, setup = [] } = description;
  const hasOwnPath = variableIn({ ...description.env, ...env }, "PATH") !== undefined;
  function check(words: Words | undefined, path: DataPath): DataIssue[] {
    if (!words || placeholdersIn(words[0]).length > 0) return [];
    const [program] = words;
    // Any other command that starts with the same program stands or falls with `command`.
    if (program === command[0] && (bin !== undefined || words !== command)) return [];
    const mayAppear = /[/\\]/.test(program) ? setup.length > 0 && words !== setup[0] : hasOwnPath;
    if (mayAppear || findProgram(program, process.env, dir)) return [];
    return [{ path, message: `starts with ${valueText(program)}, ${causeAndFix(words, path[0], dir)}` }];
  }
  return [
    ...check(command, ["command"]),
    ...check(version, ["version"]),
    ...setup.flatMap((step, at) => check(step, ["setup", at])),
    ...check(signIn, ["signIn"]),
  ];
}

function causeAndFix([program, ...args]: Words, key: unknown, dir: string): string {
  if (key === "version" && /^v?\d+\.\d/.test(program))
    return "which is no program. Give a command that prints the version, or leave the key out.";
  if (key === "setup" && args.length === 0)
    return "which is no program. Each item of setup is a whole command, as in [[npm, ci]].";
  if (existsSync(resolve(dir, program)))
    return "which cannot be run as it is. Put its interpreter first, or give the path of an executable.";
  if (/\s/.test(program)) return "which is no program. In a list, make each word an item of its own.";
  const fix = key === "command" ? "Install it, or give its path here or with --bin." : "Install it, or give its path.";
  return `which ${/[/\\]/.test(program) ? `is not in ${dir}` : "is not on the PATH"}. ${fix}`;
}
