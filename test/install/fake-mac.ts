import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../support/scratch.ts";

/** Stand-ins for macOS's `osascript` and `open`. They write down each step, and whether the `watched` file had an entry of ours. */
export function fakeMac({ running, quits = true, watched = "steps" }, files = {}) {
  const edited = `$(/usr/bin/grep -q fake-mcp "$HOME/${watched}" && echo ", edited")`;
  const step = (name, state) => `echo "${name}${edited}" >> "$HOME/steps"; echo ${state} > "$HOME/running"`;
  const home = scratch({
    steps: "",
    running: `${running}\n`,
    osascript: `#!/bin/sh\ncase "$2" in quit*) ${quits ? step("quit", false) : "exit 1"};; *) read state < "$HOME/running"; echo $state;; esac\n`,
    open: `#!/bin/sh\n${step("open $*", true)}\n`,
    ...files,
  });
  for (const name of ["osascript", "open"]) chmodSync(join(home, name), 0o755);
  return {
    host: { platform: "darwin", env: { HOME: home, PATH: home } },
    edit: async () => appendFileSync(join(home, "steps"), "edit\n"),
    steps: () => readFileSync(join(home, "steps"), "utf8").trim().split("\n"),
  };
}
