import type { JsonObject } from "../../system/json.ts";
import type { Tool } from "../../toolset/types.ts";
import { TIMEOUTS } from "../timeouts.ts";

const text = (description: string): JsonObject => ({ type: "string", description });
const serverNames = { type: "array", items: { type: "string" }, minItems: 1, description: "Names from find_servers" };

function tool(description: string, properties: JsonObject, required: string[], annotations?: JsonObject) {
  const inputSchema = { type: "object", properties, ...(required.length > 0 && { required }) };
  return { description, inputSchema, ...(annotations && { annotations }) };
}

/** These definitions take up the calling model's context, so they are kept short. */
const DEFINITIONS = {
  init_agent: tool(
    "Start a Claude Code subagent with no servers, in place of any earlier one. Then call find_servers, install_servers and chat.",
    {
      system_prompt: text("The subagent's role and rules"),
      working_directory: text("The folder that it works in; by default the project's"),
      agent_id: text("A label of your own"),
    },
    ["system_prompt"],
  ),
  find_servers: tool(
    "Find the trusted MCP servers that a task needs, with a reason for each.",
    { task_prompt: { ...text("The task, naming the services that it involves"), minLength: 1 } },
    ["task_prompt"],
    { readOnlyHint: true },
  ),
  install_servers: tool(
    "Give the subagent trusted servers, beside those that it has. Secrets are filled in for you.",
    {
      server_names: serverNames,
      server_configs: {
        type: "object",
        description: 'Values for inputs that a server declares: {"server name": {"INPUT": "value"}}',
      },
    },
    ["server_names"],
  ),
  chat: tool(
    "Send the subagent a prompt and get its answer. It remembers earlier prompts. If the task may take over a minute, set background, then call chat with no prompt until the status is no longer working.",
    {
      prompt: text("The task or follow-up. Leave it out to wait for the latest answer"),
      timeout: {
        type: "number",
        exclusiveMinimum: 0,
        description: `Milliseconds until the run is stopped (${TIMEOUTS.chat}); with no prompt, how long to wait (${TIMEOUTS.wait})`,
      },
      background: { type: "boolean", description: "Return at once, while the run goes on" },
    },
    [],
  ),
  inspect_transcript: tool(
    "Read the subagent's conversation, with its tool calls and their results.",
    { format: { type: "string", enum: ["markdown", "json"], default: "markdown" } },
    [],
    { readOnlyHint: true },
  ),
  stop_agent: tool(
    "End the subagent, with any run and its servers. Call it when the task is done.",
    { force: { type: "boolean", description: "Kill at once, without first asking it to stop" } },
    [],
  ),
  get_server_capabilities: tool(
    "Connect to trusted servers and list their tools, resources and prompts, without installing them.",
    { server_names: serverNames },
    ["server_names"],
  ),
  diagnose_agent: tool("Check the subagent's state, the Claude Code CLI and the trusted lists.", {}, [], {
    readOnlyHint: true,
  }),
};

export type ToolName = keyof typeof DEFINITIONS;

export const AGENT_TOOLS: readonly Tool[] = Object.entries(DEFINITIONS).map(([name, rest]) => ({
  definition: { name, ...rest },
  target: "agent",
}));

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(DEFINITIONS, name);
}
