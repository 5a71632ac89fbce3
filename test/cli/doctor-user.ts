import { join } from "node:path";
import { rig } from "../support/binary.ts";
import { scratch } from "../support/scratch.ts";

/** A home with these files, and a project `work` in it. Commands are run from `from`. */
export function user(files, env = {}, from = "work") {
  const home = scratch({ [`${from}/README`]: "", ...files });
  const run = (...args) => rig(args, { env: { HOME: home, ...env }, cwd: join(home, from) });
  async function doctor(...args) {
    const { stdout, code } = await run("doctor", "--json", ...args);
    const result = JSON.parse(stdout);
    const found = result.findings?.map(({ server = "-", severity, code }) => `${server} ${severity} ${code}`);
    return { ...result, found, code };
  }
  return { home, run, doctor, file: (name, ...args) => doctor("--client-config", join(home, name), ...args) };
}
