import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../scripts/compile.ts";
import { type Cell, table } from "../src/system/terminal/table.ts";
import { median, rounded, temporaryFolder, timed } from "./support/measure.ts";

const ROUNDS = 3;
const SIZES = [250, 500, 1000, 2000];

const json = (names: readonly string[]): string => {
  const entries = names.map((name) => [name, { command: "absent", env: { KEY: `\${env:${name}}` } }]);
  return JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2);
};
const toml = (names: readonly string[]): string =>
  names.map((name) => `[mcp_servers.${name}]\ncommand = "absent"\nenv = { KEY = "\${${name}}" }\n`).join("\n");
const WRITERS = { desktop: json, "claude-code": json, gemini: json, codex: toml };

/** `doctor` on a config in which every server has two findings, each with its line. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const path = join(folder.path, "config");
  const rows: Cell[][] = [];
  for (const [client, write] of Object.entries(WRITERS)) {
    const times: number[] = [];
    for (const size of SIZES) {
      writeFileSync(path, write(Array.from({ length: size }, (_, at) => `server_${at}`)));
      const rounds: number[] = [];
      for (let round = 0; round < ROUNDS; round++)
        rounds.push(await timed(() => doctor(client, path, size, folder.path)));
      times.push(median(rounds));
    }
    const [half = 0, whole = 0] = times.slice(-2);
    rows.push([client, ...times.map((ms) => rounded(ms)), rounded(whole / half, 2)]);
  }
  console.log("doctor's time in ms, by the number of servers. Twice the servers in twice the time or less is linear.");
  console.log(table(["Client", ...SIZES.map(String), "2000 / 1000"], rows));
}

async function doctor(client: string, path: string, size: number, home: string): Promise<void> {
  const command = [BINARY, "doctor", "--json", "--client", client, "--client-config", path];
  const { findings } = await Bun.spawn(command, { cwd: home, env: { HOME: home, PATH: home } }).stdout.json();
  if (findings.length !== 2 * size) throw new Error(`${client} got ${findings.length} findings for ${size} servers`);
}
