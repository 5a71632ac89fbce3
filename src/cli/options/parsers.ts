import { existsSync } from "node:fs";
import type { Environment } from "../../system/process/environment.ts";
import { warn } from "../../system/terminal/print.ts";
import { parseSeconds, SECONDS_ALLOWED } from "../../system/time.ts";
import { UserError } from "../../system/user-error.ts";
import { count } from "../../system/words.ts";

/** Collects the values of an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Reads an option's value as a whole number within bounds. */
export function wholeNumber(flag: string, least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new UserError(`${flag} is ${JSON.stringify(text)}. Use a whole number from ${least} to ${count(most)}.`);
  };
}

/** Reads the value of `--timeout`. */
export function timeoutSeconds(text: string): number {
  const value = parseSeconds(text);
  if (value === undefined) throw new UserError(`--timeout is ${JSON.stringify(text)}. Use ${SECONDS_ALLOWED}.`);
  return value;
}

/** Collects names parted by commas. */
export const listed = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(",").map((name) => name.trim()),
];

/** Names parted by commas, for a flag of which the last one counts. Scripts override an earlier one that way. */
export function lastListed(flag: string): (value: string, earlier?: string[]) => string[] {
  return (value, earlier) => {
    const names = listed(value);
    if (earlier && earlier.join() !== names.join())
      warn(`${flag} ${names.join()} replaces ${flag} ${earlier.join()}. For several, part them with commas.`);
    return names;
  };
}

/** As `listed`, but the path of a file may hold a comma. */
export const namesOrFile = (value: string, earlier: string[] = []): string[] =>
  existsSync(value) ? [...earlier, value] : listed(value, earlier);

/** Reads the values of `--env`. */
export function variablesIn(assignments: readonly string[]): Environment {
  return Object.fromEntries(
    assignments.map((text) => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
      if (name === undefined) throw new UserError(`--env is ${JSON.stringify(text)}. Use NAME=VALUE.`);
      return [name, value ?? ""];
    }),
  );
}

/** Collects a server's variables. A name alone takes our own value. */
export function serverVariables(flag: string): (text: string, earlier?: Environment) => Environment {
  return (text, earlier) => {
    const [, name, value = process.env[text]] = /^([^=]+)(?:=(.*))?$/s.exec(text) ?? [];
    if (!name) throw new UserError(`${flag} takes NAME=VALUE, or NAME alone.`);
    if (value === undefined) throw new UserError(`${flag} ${name}: that variable is not set.`);
    return { ...earlier, [name]: value };
  };
}
