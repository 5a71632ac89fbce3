/** The serving options of a take-over that follows another. */
import { launchIn } from "../../client-config/entry-form.ts";
import type { TakenOver } from "../../client-config/taken-over.ts";
import { globsIn } from "../../toolset/glob.ts";

/** A new value replaces the old, but a guard is only ever added to: those given before stay, as do those typed into `entry`. */
export function keptOptions(
  was: TakenOver | undefined,
  entry: unknown,
  given: Record<string, string> = {},
): Record<string, string> {
  const options = { ...was?.options, ...given };
  const { args } = launchIn(entry);
  const globs = (list: unknown): string[] => (typeof list === "string" ? globsIn(list) : []);
  for (const guard of ["deny", "direct"] as const) {
    const inEntry = args.flatMap((arg, at) => (args[at - 1] === `--${guard}` ? globs(arg) : []));
    // Where the entry is there it has the last word, so that a guard can be taken out of it.
    const earlier = entry ? inEntry : globs(was?.options[guard]);
    const isUsers = (glob: string): boolean =>
      !was?.carried[guard].includes(glob) || globs(was.options[guard]).includes(glob);
    const all = [...new Set([...earlier.filter(isUsers), ...globs(given[guard])])];
    if (all.length > 0) options[guard] = all.join();
    else delete options[guard];
  }
  return options;
}
