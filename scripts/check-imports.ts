/** Fails when an import breaks the layers of docs/architecture.md. Biome finds cycles between files. */
import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const LAYERS = [
  ["main.ts", "index.ts", "cli"],
  ["probe", "lint", "install", "doctor", "eval"],
  ["rig", "fates"],
  ["catalog", "mock", "upstream", "agent", "modes", "server", "report", "model"],
  ["client-config"],
  ["toolset", "search", "events", "match", "connect", "clients"],
  ["data", "secrets"],
  ["system"],
];

/** The only imports between two folders of one layer. */
const SIDEWAYS = new Set([
  ...[
    "main.ts>cli",
    "probe>install",
    "eval>probe",
    "doctor>install",
    "doctor>lint",
    "install>lint",
    "mock>catalog",
    "upstream>mock",
  ],
  ...["toolset>events", "connect>toolset", "connect>events", "clients>toolset", "clients>connect"],
]);

const source = process.argv[2] ?? join(import.meta.dir, "..", "src");
const topFolder = (file: string): string => file.split(sep)[0] ?? file;
const layerIndex = (folder: string): number => LAYERS.findIndex((layer) => layer.includes(folder));
const issues: string[] = [];

for (const file of new Bun.Glob("**/*.ts").scanSync(source)) {
  const from = topFolder(file);
  if (layerIndex(from) === -1) issues.push(`${file}: ${from} is in no layer`);
  // Bun's own import scanner leaves out type imports, and they count too.
  for (const [, path = ""] of readFileSync(join(source, file), "utf8").matchAll(/(?:from|import)\s*\(?"(\.[^"]+)"/g)) {
    const to = topFolder(relative(source, join(source, dirname(file), path)));
    if (to === from || to === ".." || layerIndex(to) > layerIndex(from) || SIDEWAYS.has(`${from}>${to}`)) continue;
    issues.push(`${file}: ${from} may not import ${to}`);
  }
}

console.log(issues.join("\n") || "Imports follow the layers.");
process.exitCode = issues.length > 0 ? 1 : 0;
