/** Builds everything that a release holds into dist/release. */
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { VERSION } from "../src/system/self.ts";
import { table } from "../src/system/terminal/table.ts";
import { ROOT } from "./compile.ts";
import { installScript } from "./release/install-script.ts";
import { packBundle } from "./release/mcpb.ts";
import { bundleForNode, NOTICES } from "./release/node-bundle.ts";
import { compileFor, TARGETS } from "./release/targets.ts";

const command = new Command("bun run release")
  .description("Builds the executables, the .mcpb bundle, install.sh and SHA256SUMS into dist/release.")
  .addArgument(new Argument("[targets...]", "only these executables").choices(TARGETS))
  .parse();

const folder = join(ROOT, "dist", "release");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "install.sh"), installScript(`v${VERSION}`), { mode: 0o755 });

for (const target of command.args.length > 0 ? command.args : TARGETS)
  console.log(`Built ${compileFor(target, folder)}`);

const server = join(folder, "server");
await bundleForNode(server);
packBundle(server, join(folder, "mcp-rig.mcpb"));
copyFileSync(join(server, NOTICES), join(folder, NOTICES));
rmSync(server, { recursive: true });

const names = readdirSync(folder).sort();
const sums = names.map((name) => `${Bun.SHA256.hash(readFileSync(join(folder, name)), "hex")}  ${name}\n`);
writeFileSync(join(folder, "SHA256SUMS"), sums.join(""));
const sizes = [...names, "SHA256SUMS"].map((name) => [name, statSync(join(folder, name)).size]);
console.log(`\n${table(["dist/release", "Bytes"], sizes)}`);
