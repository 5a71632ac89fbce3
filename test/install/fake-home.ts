import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, cleanEnv, rig } from "../support/binary.ts";
import { signal } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

/** Someone's Desktop config, with the empty values that careless installers drop. */
export const THEIRS = `{
    "mcpServers": {
        "files": { "command": "npx", "args": [], "env": {} },
        "notes": { "command": "/opt/notes", "env": { "NOTES_API_KEY": "hunter2-secret" } }
    },
    "preferences": { "theme": "dark" }
}
`;

/** A home folder that lasts across runs of the binary, with one client config in it. */
export function fakeHome(content, name = "claude_desktop_config.json", files = {}) {
  const home = scratch(content === undefined ? files : { [name]: content, ...files });
  const path = join(home, name);
  const env = { HOME: home };
  return {
    home,
    path,
    text: () => readFileSync(path, "utf8"),
    servers: () => Bun.JSONC.parse(readFileSync(path, "utf8")).mcpServers,
    /** Runs a command on that config. */
    run: (args, more = {}) => rig([...args, "--client-config", path], { env: { ...env, ...more }, cwd: home }),
    /** Runs a command with no `--client-config`. */
    rig: (args, more = {}) => rig(args, { env: { ...env, ...more }, cwd: home }),
    backups: () => filesUnder(home).filter((file) => file.endsWith(".bak")),
    startTry: (args = []) => startTry(["--client-config", path, ...args], { env, cwd: home }),
  };
}

/** Starts `try`, and waits until it is watching. */
export async function startTry(args, { env, cwd, binary = BINARY }) {
  const child = Bun.spawn([binary, "try", ...args], { env: cleanEnv(env), cwd, stderr: "pipe", windowsHide: true });
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  let output = "";
  const more = async () => {
    const { value, done } = await reader.read();
    output += value ?? "";
    return !done;
  };
  const shows = async (text) => {
    while (!output.includes(text)) {
      if (!(await more())) throw new Error(`try ended without "${text}":\n${output}${await child.stderr.text()}`);
    }
    return output;
  };
  await shows("Press Ctrl-C");
  return {
    shows,
    async end(name = "SIGINT") {
      signal(child, name);
      while (await more());
      return { stdout: output, stderr: await child.stderr.text(), code: await child.exited };
    },
    [Symbol.dispose]: () => child.kill("SIGKILL"),
  };
}

export function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => [
      join(folder, entry.name),
      ...(entry.isDirectory() ? filesUnder(join(folder, entry.name)) : []),
    ])
    .filter((path) => existsSync(path))
    .sort();
}
