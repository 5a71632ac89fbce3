/** Installs each client into a folder of its own, with Node and Python from conda-forge. */
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { describeExit, runChild } from "../../src/system/process/child-process.ts";
import type { Environment } from "../../src/system/process/environment.ts";
import type { Source } from "./columns.ts";

/** Most frameworks, and Qwen Code, need a newer Node than the project does. */
const RUNTIME: Source = { registry: "conda", packages: { nodejs: "24.16.0", python: "3.12", pip: "" } };
const DONE = "installed.json";

export interface Workshop {
  /** Holds every installation. */
  folder: string;
  /** An empty home folder, and the words that cut a command off from the network. */
  home: string;
  offline: string[];
}

export interface Installed {
  folder: string;
  /** The folders that make up its PATH. */
  path: string[];
  /** The versions that the registry gave. */
  packages: Record<string, string>;
}

export async function install(pinned: Source, isLatest: boolean, workshop: Workshop): Promise<Installed> {
  const runtime = await installOnce(RUNTIME, "", workshop, "");
  const bin = join(runtime.folder, "env", "bin");
  const packages = Object.fromEntries(Object.keys(pinned.packages).map((name) => [name, ""]));
  // What is latest is asked once a day.
  const installed = isLatest
    ? await installOnce({ ...pinned, packages }, new Date().toISOString().slice(0, 10), workshop, bin)
    : await installOnce(pinned, "", workshop, bin);
  const isOwn = (path: string): boolean =>
    !/^(node_modules|\.venv.*|__pycache__|package(-lock)?\.json)$/.test(basename(path));
  if (pinned.agent) cpSync(pinned.agent, installed.folder, { recursive: true, filter: isOwn });
  const own = { npm: "node_modules/.bin", pypi: ".venv/bin", conda: "env/bin" }[pinned.registry];
  return { ...installed, path: [join(installed.folder, own), bin] };
}

async function installOnce(
  source: Source,
  day: string,
  workshop: Workshop,
  bin: string,
): Promise<Omit<Installed, "path">> {
  const name = basename(source.agent ?? Object.keys(source.packages)[0] ?? "");
  const hash = Bun.hash(JSON.stringify([source.packages, RUNTIME, day])).toString(36);
  const folder = join(workshop.folder, `${name}-${hash}`);
  if (!existsSync(join(folder, DONE))) {
    console.error(`Installing ${name} from ${source.registry}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const env = { ...process.env, PATH: [bin, process.env.PATH].filter(Boolean).join(delimiter) };
    const run: Run = (words, own) => runIn(folder, words, own ?? env);
    const versions = await { npm, pypi, conda }[source.registry](source, run, folder, { ...workshop, bin });
    writeFileSync(join(folder, DONE), JSON.stringify(versions));
  }
  return { folder, packages: JSON.parse(readFileSync(join(folder, DONE), "utf8")) };
}

type Run = (words: string[], env?: Environment) => Promise<string>;
type Versions = Promise<Record<string, string>>;

async function runIn(cwd: string, [command = "", ...args]: string[], env: Environment): Promise<string> {
  const done = await runChild({ command, args, cwd, env }, { timeoutMs: 1_200_000 });
  if (done.code === 0) return done.stdout;
  throw new Error(`${[command, ...args].join(" ")} ${describeExit(done)}:\n${done.stderr.trim().slice(-1500)}`);
}

async function npm(
  { packages, agent }: Source,
  run: Run,
  folder: string,
  { home, offline, bin }: Workshop & { bin: string },
): Versions {
  const dependencies = Object.fromEntries(Object.entries(packages).map(([name, pin]) => [name, pin || "latest"]));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module", dependencies }));
  await run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]);
  const names = Object.keys(packages);
  // A client's own script links its native binary into place. No dependency's script is run.
  const bare = { HOME: home, PATH: [bin, "/usr/bin", "/bin"].join(delimiter), npm_config_update_notifier: "false" };
  for (const name of agent ? [] : names)
    await run([...offline, "npm", "--prefix", join("node_modules", name), "run", "--if-present", "postinstall"], bare);
  const versionOf = (name: string): string =>
    JSON.parse(readFileSync(join(folder, "node_modules", name, "package.json"), "utf8")).version;
  return Object.fromEntries(names.map((name) => [name, versionOf(name)]));
}

async function pypi({ packages }: Source, run: Run, folder: string): Versions {
  const pip = [join(folder, ".venv", "bin", "python"), "-m", "pip", "--disable-pip-version-check"];
  await run(["python", "-m", "venv", ".venv"]);
  await run([...pip, "install", "--quiet", "--only-binary=:all:", ...specs(packages, "==")]);
  return versionsIn(JSON.parse(await run([...pip, "list", "--format=json"])), packages);
}

async function conda({ packages }: Source, run: Run, folder: string): Versions {
  if (!Bun.which("micromamba"))
    throw new Error("micromamba is not on the PATH. It fetches Node and Python from conda-forge.");
  const prefix = ["--prefix", join(folder, "env")];
  await run([
    "micromamba",
    "create",
    "--yes",
    "--quiet",
    ...prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    ...specs(packages, "="),
  ]);
  const listed = JSON.parse(await run(["micromamba", "list", "--json", ...prefix]));
  return versionsIn(listed.packages ?? listed, packages);
}

function specs(packages: Source["packages"], sign: string): string[] {
  return Object.entries(packages).map(([name, pin]) => (pin ? `${name}${sign}${pin}` : name));
}

function versionsIn(listed: { name: string; version: string }[], wanted: Source["packages"]): Record<string, string> {
  const plain = (name: string): string => name.replace(/\[.*/, "").replace(/[_.]/g, "-").toLowerCase();
  const versionOf = (name: string): string => listed.find((each) => plain(each.name) === name)?.version ?? "unknown";
  return Object.fromEntries(
    Object.keys(wanted)
      .map(plain)
      .map((name) => [name, versionOf(name)]),
  );
}
