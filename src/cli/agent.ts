import type { Command } from "commander";
import { type AgentFlags, refuseToNest, resolveAgentSettings } from "../agent/settings.ts";
import { SETTINGS } from "../rig/setting-table.ts";
import { type Flags, resolveSettings } from "../rig/settings.ts";
import { addAgentOptions } from "./options/agent.ts";
import { addServingOptions } from "./options/serving.ts";

const SERVING = ["protocol", "logFile", "logMaxMb", "logLevel"] as const;

const VARIABLES = `
Other variables:
  CLAUDE_ALLOWED_TOOLS       more that the subagent may do, such as "Edit,Bash(git *)"
  CLAUDE_SKIP_PERMISSIONS    true lets it do anything (default: false)
  AGENT_FINDER               model (default), or rank to find servers without a model
  CLAUDE_AGENT_BASE_DIR      where agents are kept (default: a per-user folder)
  PROJECT_WORKING_DIRECTORY  the default working directory; state.json goes there`;

export function defineAgent(command: Command): void {
  addServingOptions(addAgentOptions(command), SERVING)
    .option(
      SETTINGS.serverName.flag,
      `the name that clients are told (default: claude-code-agent) [${SETTINGS.serverName.variable}]`,
    )
    .usage("[options]")
    .addHelpText("after", VARIABLES)
    .action(serveAgent);

  // Only the MCP config that the agent writes for Claude Code calls this.
  command
    .command("launch <file> <program> [arguments...]", { hidden: true })
    .action(async (file: string, program: string, args: string[]) => {
      const { launchServer } = await import("../agent/claude/launcher.ts");
      process.exitCode = await launchServer(file, program, args);
    });
  // Only the agent calls this, once for each run of Claude Code.
  command.command("watch <pid>", { hidden: true }).action(async (pid: string) => {
    const { watchOver } = await import("../agent/claude/watchdog.ts");
    await watchOver(Number(pid));
  });
}

async function serveAgent(flags: Flags & AgentFlags): Promise<void> {
  const { env } = process;
  refuseToNest(env);
  const settings = resolveAgentSettings(flags);
  // Only these variables are read, so that an MCP_MODE or MCP_CONFIG meant for another server has no effect here.
  const names = [...SERVING, "serverName" as const].map((name) => SETTINGS[name].variable);
  const variables = Object.fromEntries(names.map((name) => [name, env[name]]));
  if (env.CLAUDE_AGENT_LOG_LEVEL?.trim().toLowerCase() === "debug") variables.MCP_LOG_LEVEL ||= "debug";
  const [{ serve }, { agentSource }] = await Promise.all([import("../rig/serve.ts"), import("../agent/source.ts")]);
  await serve(resolveSettings(flags, variables), { makeSource: () => agentSource(settings), hasRealTraffic: true });
}
