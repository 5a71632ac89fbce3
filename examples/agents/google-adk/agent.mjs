// node agent.mjs MCP_CONFIG MODEL PROMPT
import { readFileSync } from "node:fs";
import {
  InMemoryRunner,
  isFinalResponse,
  LlmAgent,
  LogLevel,
  MCPToolset,
  setLogLevel,
  stringifyContent,
} from "@google/adk";

const [config, model, prompt] = process.argv.slice(2);
const { mcpServers } = JSON.parse(readFileSync(config, "utf8"));

setLogLevel(LogLevel.WARN);
const toolsets = Object.values(mcpServers).map(
  (server) =>
    new MCPToolset(
      server.url
        ? { type: "StreamableHTTPConnectionParams", url: server.url }
        : { type: "StdioConnectionParams", serverParams: server },
    ),
);
try {
  const runner = new InMemoryRunner({ agent: new LlmAgent({ name: "assistant", model, tools: toolsets }) });
  const newMessage = { role: "user", parts: [{ text: prompt }] };
  for await (const event of runner.runEphemeral({ userId: "user", newMessage })) {
    // ADK reports an error as an event, and may go on after it.
    if (event.errorMessage) console.error(`Error: ${event.errorMessage}`);
    else if (isFinalResponse(event)) console.log(stringifyContent(event));
    process.exitCode = event.errorMessage ? 1 : 0;
  }
} finally {
  await Promise.all(toolsets.map((toolset) => toolset.close()));
}
