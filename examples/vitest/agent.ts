import { createMCPClient, type MCPClientConfig } from "@ai-sdk/mcp";
import { generateText, isStepCount, type LanguageModel } from "ai";

/** The agent under test. It answers a question with the tools of one MCP server. */
export async function ask(prompt: string, model: LanguageModel, transport: MCPClientConfig["transport"]) {
  const mcp = await createMCPClient({ transport });
  try {
    const { text } = await generateText({ model, prompt, tools: await mcp.tools(), stopWhen: isStepCount(5) });
    return text;
  } finally {
    await mcp.close();
  }
}
