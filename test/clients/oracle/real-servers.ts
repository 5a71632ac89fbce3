/** Real servers from npm and PyPI, at pinned versions. Run this file to install them into .servers/. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "./sets.ts";

const FOLDER = join(import.meta.dir, "../../../.servers");
const NPM = {
  "@modelcontextprotocol/server-everything": "2026.8.31",
  "@modelcontextprotocol/server-filesystem": "2026.8.31",
  "@modelcontextprotocol/server-memory": "2026.8.31",
  "@notionhq/notion-mcp-server": "2.5.2",
  "@playwright/mcp": "0.0.86",
};
/** One virtual environment each, because they need different versions of the Python SDK. */
const PYPI = {
  fastmcp: ["fastmcp==4.2.10", "mcp==2.4.1"],
  reference: ["mcp-server-git==2026.10.10", "mcp-server-time==2026.10.10", "mcp==1.30.0"],
};

/** The entry of each server. `node` is the path of Node, and `work` a folder that the servers may use. */
export function realServers(node, work) {
  const npm = (name, ...args) => ({ command: node, args: [join(FOLDER, "node_modules/.bin", name), ...args] });
  const python = (venv, ...args) => ({ command: join(FOLDER, venv, "bin/python"), args });
  return {
    everything: npm("mcp-server-everything"),
    filesystem: npm("mcp-server-filesystem", work),
    memory: npm("mcp-server-memory"),
    notion: npm("notion-mcp-server"),
    playwright: npm("playwright-mcp"),
    fastmcp: python("fastmcp", join(import.meta.dir, "fastmcp-server.py")),
    // It looks for git when it is imported, though listing needs none.
    git: {
      command: "/usr/bin/env",
      args: ["GIT_PYTHON_REFRESH=quiet", join(FOLDER, "reference/bin/python"), "-m", "mcp_server_git"],
    },
    time: python("reference", "-m", "mcp_server_time", "--local-timezone", "UTC"),
  };
}

/** The servers of the files in .servers/catalogs/, without the nulls that Python's SDK writes for fields not sent. */
export function catalogServers() {
  const folder = join(FOLDER, "catalogs");
  const files = existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith(".json"))
        .sort()
    : [];
  const present = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
  const asSent = (tool) => present({ ...tool, annotations: tool.annotations && present(tool.annotations) });
  const servers = files.flatMap((name) => Object.entries(readJson(join(folder, name)).servers));
  return Object.fromEntries(servers.map(([key, { tools }]) => [key, { tools: tools.map(asSent) }]));
}

function install() {
  const [stamp, pins] = [join(FOLDER, "installed.json"), JSON.stringify({ NPM, PYPI })];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pins) return;
  const run = (...command) => {
    const { success } = Bun.spawnSync(command, { cwd: FOLDER, stdio: ["ignore", "inherit", "inherit"] });
    if (!success) throw new Error(`This failed: ${command.join(" ")}`);
  };
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, "package.json"), JSON.stringify({ private: true, dependencies: NPM }));
  run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund");
  for (const [venv, packages] of Object.entries(PYPI)) {
    run("python3", "-m", "venv", "--clear", venv);
    run(join(FOLDER, venv, "bin/pip"), "install", "--quiet", "--only-binary", ":all:", ...packages);
  }
  writeFileSync(stamp, pins);
}

if (import.meta.main) install();
