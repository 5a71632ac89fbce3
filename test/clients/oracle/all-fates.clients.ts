/**
 * The whole comparison of `probe` and `lint` with real clients: `bun run test:fates`. The real tools are those of any
 * files of `{"servers": {KEY: {"tools": […]}}}` in .servers/catalogs/, such as LiveMCPBench's and GitHub's.
 */
import { describe } from "bun:test";
import { join } from "node:path";
import { clientsPath } from "../../support/clients.ts";
import { scratch } from "../../support/scratch.ts";
import { checkAgreement, checkRepairs } from "./checks.ts";
import { oddServers } from "./odd-tools.ts";
import { catalogServers, realServers } from "./real-servers.ts";
import { liveSet, plainSet } from "./sets.ts";

/** Claude Code drops these for the name of a parameter or, for t279, of the tool. No repair renames anything. */
const BADLY_NAMED = { "claude-code": ["t121", "t153", "t224", "t275", "t279", "t290"] };

const catalogs = catalogServers();

checkAgreement("300 odd tools", () => plainSet(scratch(), oddServers()));
checkRepairs("300 odd tools", () => plainSet(scratch(), oddServers()), BADLY_NAMED);
checkAgreement("real servers", () => liveSet(scratch(), realServers(join(clientsPath(), "node"), scratch())));
describe.skipIf(Object.keys(catalogs).length === 0)("catalogs", () => {
  checkAgreement("real tools", () => plainSet(scratch(), catalogs));
});
