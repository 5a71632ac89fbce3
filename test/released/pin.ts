/**
 * Writes one of each stored thing with dist/mcp-rig: `bun test/released/pin.ts v2`, once, at a release. Put mock.yaml,
 * model-script.yaml and expectations.yaml in that folder first. A folder that was pinned is never written again.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "../../src/index.ts";
import { agentFiles, agentServer, localServer } from "../support/agent.ts";
import { BINARY, ROOT, rig } from "../support/binary.ts";
import { front, toolsOf } from "../support/front.ts";
import { httpServer, rawHttp } from "../support/http.ts";
import { removeScratch, scratch } from "../support/scratch.ts";
import { rawServer, SEARCH } from "../support/server.ts";
import {
  agentFolderName,
  CLIENT_CONFIG,
  commandsInHelp,
  HOME,
  PROBE,
  receiptName,
  stateIn,
  useShop,
} from "./shared.ts";

const folder = join(import.meta.dir, process.argv[2]);
const config = join(folder, "mock.yaml");
const home = scratch({ "client.json": CLIENT_CONFIG });
const read = (path) => readFileSync(path, "utf8");

function save(name, content, writtenIn = home) {
  const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
  const portable = text.replaceAll(BINARY, `${HOME}/mcp-rig`).replaceAll(folder, HOME).replaceAll(writtenIn, HOME);
  writeFileSync(join(folder, name), portable, { flag: "wx" });
}

async function pinLog(transport) {
  const logFile = join(home, `${transport}.jsonl`);
  const args = ["--config", config, "--mode", "search", "--log-file", logFile];
  await using server = transport === "http" ? await httpServer(args) : rawServer(args);
  const client = transport === "http" ? rawHttp(server.url) : server;
  await client.initialize();
  await client.request("tools/list");
  await client.call(SEARCH, { query: "refund an order" });
  await useShop(client);
  server.child.kill("SIGINT");
  await server.exited;
  save(`${transport}.jsonl`, read(logFile));
  const judge = async (...command) => (await rig([...command, `${transport}.jsonl`, "--json"], { cwd: folder })).stdout;
  save(`${transport}.report.json`, await judge("report"));
  save(`${transport}.verdict.json`, await judge("verify", "--expect", "expectations.yaml"));
}

async function pinRecordings() {
  await using live = await front({ shop: { command: BINARY, args: ["--config", config] } }, [
    "--record",
    `${home}/calls.json`,
  ]);
  await useShop(live, "shop___");
  await live.end();
  save("recording.json", read(join(home, "calls.json")));
  await rig(["record", "--out", join(home, "snapshot.json"), "--", BINARY, "--config", config]);
  save("snapshot.json", read(join(home, "snapshot.json")));
}

async function pinInstall() {
  const path = join(home, "client.json");
  await rig(["install", "--client-config", path, "--force"], { env: { HOME: home } });
  save("installed-config.json", read(path));
  save("receipt.json", read(join(stateIn(home), "receipts", receiptName(path))));
}

/** Gives the arguments of each of the agent's tools. */
async function pinAgent() {
  const files = agentFiles([localServer("db", ["x"], [{ name: "PLACE", isRequired: true }])]);
  await using agent = await agentServer(files, { cwd: files.home });
  await agent.init();
  await agent.install(["db"], { db: { PLACE: "Lisbon" } });
  await agent.chat("Remember Lisbon.");
  const tools = await toolsOf(agent);
  await agent.end();
  const name = agentFolderName(files.env.TRUSTED_SERVERS_PATH);
  for (const file of ["state.json", "transcript.json", "private/server-configs.json"]) {
    const text = read(join(stateIn(files.home), "agents", name, file)).replaceAll(name, "<AGENT>");
    save(`agent-${file.replace("private/", "")}`, text, files.home);
  }
  return Object.fromEntries(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties ?? {})]));
}

async function controlRoutes() {
  await using server = await httpServer();
  return (await (await server.control("unknown")).json()).error.match(/[A-Z]+ \/control\/\w+/g);
}

await pinLog("stdio");
await pinLog("http");
await pinRecordings();
await pinInstall();
save("baseline.json", (await rig(PROBE)).stdout);
save("interface.json", {
  commands: await commandsInHelp(),
  variablesNotInHelp: [
    ...["MCP_UPSTREAM_WAIT_MS", "MCP_UPSTREAM_TIMEOUT_MS", "MCP_UPSTREAM_CALL_TIMEOUT_MS"],
    ...["CLAUDE_AGENT_DEPTH", "CLAUDE_AGENT_LOG_LEVEL", "NO_RESTART", "NO_COLOR"],
  ],
  variablesGivenToAgents: [...new Set(read(join(ROOT, "docs/probe.md")).match(/\bRIG_[A-Z_]+/g))],
  controlRoutes: await controlRoutes(),
  agentTools: await pinAgent(),
  exports: Object.keys(library),
  exportedTypes: ["Call", "Mock", "MockConfig", "MockOptions", "MockTransport", "Outcome", "RigEvent"],
});
removeScratch();
