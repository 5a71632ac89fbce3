import { basename } from "node:path";
import type { StdioEntry } from "../../connect/entry.ts";
import type { Inputs, Place } from "./inputs.ts";
import type { Argument, Package } from "./server-json.ts";

interface Parts {
  package: Package;
  /** The runtime's name, without its folder or ending. */
  runtime: string;
  runtimeArguments: string[];
  packageArguments: string[];
  variables: string[];
}

interface Registry {
  runtime(entry: Package): string;
  args(parts: Parts): string[];
}

const REGISTRIES: Record<string, Registry> = {
  npm: {
    runtime: () => "npx",
    args: ({ package: entry, runtime, runtimeArguments, packageArguments }) => [
      ...(runtime === "npx" ? unlessGiven(runtimeArguments, "-y", "--yes") : []),
      ...ownRegistry(entry, /(^|\.)npmjs\.(org|com)$/, (url) => [`--registry=${url.href}`]),
      ...withPackage(runtimeArguments, entry, versioned(entry, "@")),
      ...packageArguments,
    ],
  },
  pypi: {
    runtime: () => "uvx",
    args: ({ package: entry, runtimeArguments, packageArguments }) => [
      ...ownRegistry(entry, /^pypi\.org$/, (url) => [
        "--index-url",
        url.pathname === "/" ? `${url.href}simple` : url.href,
      ]),
      // With `--from`, what follows is the command to run, and the version belongs to the source.
      ...withPackage(
        runtimeArguments,
        entry,
        runtimeArguments.includes("--from") ? entry.identifier : versioned(entry, "@"),
      ),
      ...packageArguments,
    ],
  },
  oci: {
    runtime: () => "docker",
    args: ({ package: entry, runtimeArguments, packageArguments, variables }) => [
      "run",
      ...unlessGiven(runtimeArguments, "--rm"),
      ...unlessGiven(runtimeArguments, "-i", "--interactive"),
      ...variables.flatMap((name) => (runtimeArguments.includes(name) ? [] : ["-e", name])),
      ...withPackage(runtimeArguments.slice(runtimeArguments[0] === "run" ? 1 : 0), entry, image(entry)),
      ...packageArguments,
    ],
  },
  nuget: {
    runtime: () => "dnx",
    args: ({ package: entry, runtimeArguments, packageArguments }) => [
      entry.version === "latest" ? entry.identifier : versioned(entry, "@"),
      ...unlessGiven(runtimeArguments, "--yes", "-y"),
      ...ownRegistry(entry, /(^|\.)nuget\.org$/, (url) => ["--source", url.href]),
      ...runtimeArguments,
      ...(packageArguments.length > 0 ? ["--", ...packageArguments] : []),
    ],
  },
  local: {
    runtime: ({ identifier }) => identifier,
    args: ({ runtimeArguments, packageArguments }) => [...runtimeArguments, ...packageArguments],
  },
};

export const REGISTRY_TYPES = Object.keys(REGISTRIES);

/** Docker's settings for the container. Any other runtime argument could change what is run. */
const CONTAINER_SETTINGS = ["-e", "--env", "-v", "--volume", "--mount", "-p", "--publish", "-w", "--workdir"];

/** The program that starts a package, or nothing if we cannot talk to such a package. */
export function packageRuntime(entry: Package): string | undefined {
  if (!REGISTRY_TYPES.includes(entry.registryType) || (entry.transport?.type ?? "stdio") !== "stdio") return undefined;
  return entry.runtimeHint || REGISTRIES[entry.registryType]?.runtime(entry);
}

/** The command line and variables of a package that `packageRuntime` knows. */
export function packageCommand(entry: Package, command: string, inputs: Inputs): StdioEntry {
  const env = new Map(
    entry.environmentVariables.flatMap((variable) =>
      inputs.fill(variable.name, variable, "setting").map((value): [string, string] => [variable.name, value]),
    ),
  );
  const variables = [...env.keys()];
  const isContainer = entry.registryType === "oci";
  const runtimeArguments = entry.runtimeArguments.flatMap((argument, at) => {
    const { name = "" } = argument;
    const isVariable = isContainer && (name === "-e" || name === "--env") && /^\w+=/.test(argument.value ?? "");
    const isOpen = isContainer && CONTAINER_SETTINGS.includes(name) && argument.value !== undefined;
    const words = argumentWords(argument, at, isVariable ? "setting" : isOpen ? "argument" : "launched", inputs);
    const [, assignment] = words;
    if (!isVariable || assignment === undefined) return words;
    // Given only a name, Docker takes the value from its own environment, which keeps it off the command line.
    const variable = assignment.slice(0, assignment.indexOf("="));
    env.set(variable, assignment.slice(variable.length + 1));
    return [name, variable];
  });
  const packageArguments = entry.packageArguments.flatMap((argument, at) =>
    argumentWords(argument, at, "argument", inputs),
  );
  const runtime = basename(command).replace(/\.(cmd|exe)$/i, "");
  const args = REGISTRIES[entry.registryType]?.args({
    package: entry,
    runtime,
    runtimeArguments,
    packageArguments,
    variables,
  });
  return { command, args, env: Object.fromEntries(env) };
}

function argumentWords(argument: Argument, at: number, place: Place, inputs: Inputs): string[] {
  const { name, type, label, ...rest } = argument;
  if (name !== undefined && Object.keys(rest).length === 0) return [name];
  const values = inputs.fill(
    name ?? argument.valueHint ?? label ?? `argument${at + 1}`,
    argument,
    place,
    argument.isRepeated,
  );
  if (name === undefined) return values;
  if (argument.format === "boolean") return values.includes("true") ? [name] : [];
  if (argument.value === "") return [name];
  return values.flatMap((value) => (name.endsWith("=") ? [name + value] : [name, value]));
}

function unlessGiven(given: readonly string[], flag: string, ...spellings: string[]): string[] {
  return [flag, ...spellings].some((word) => given.includes(word)) ? [] : [flag];
}

/** Some entries end their runtime arguments with the package itself, or with a command from it. */
function withPackage(
  runtimeArguments: readonly string[],
  { identifier, registryType }: Package,
  spec: string,
): string[] {
  const [before = "", last = ""] = [runtimeArguments.at(-2), runtimeArguments.at(-1)];
  const namesSource = (word: string): boolean => registryType !== "oci" && /^(--from|--package|-p)$/.test(word);
  const endsInCommand = runtimeArguments.some(namesSource) && !before.startsWith("-") && !last.startsWith("-");
  if (endsInCommand) return [...runtimeArguments];
  const isNamed = (last === identifier || last === spec) && !namesSource(before);
  return [...runtimeArguments.slice(0, isNamed ? -1 : undefined), spec];
}

function versioned({ identifier, version }: Package, separator: string): string {
  return version && !identifier.includes(separator, 1) ? identifier + separator + version : identifier;
}

function image(entry: Package): string {
  const { identifier, version } = entry;
  const tagged = version && !/[:@][^/]*$/.test(identifier) ? `${identifier}:${version}` : identifier;
  const hasHost = /^(localhost|[^/]*[.:][^/]*)\//.test(identifier);
  return hasHost ? tagged : [...ownRegistry(entry, /(^|\.)docker\.(io|com)$/, (url) => [url.host]), tagged].join("/");
}

/** The public registry is left unnamed, so that a mirror that the user has set up stays in use. */
function ownRegistry({ registryBaseUrl }: Package, publicHost: RegExp, words: (url: URL) => string[]): string[] {
  const url = registryBaseUrl ? new URL(registryBaseUrl) : undefined;
  return !url || publicHost.test(url.hostname) ? [] : words(url);
}
