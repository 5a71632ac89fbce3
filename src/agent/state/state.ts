import * as z from "zod";

const chatResultSchema = z.looseObject({
  status: z.enum(["done", "failed"]),
  response: z.string().optional(),
  error: z.string().optional(),
  metadata: z.looseObject({}).optional(),
});

/** `state.json`. A field that a later release adds is kept. One written by claude-code-agent-mcp-server has no version. */
export const stateSchema = z.looseObject({
  version: z.literal(1).default(1),
  sessionId: z.string().regex(/^\w[\w-]*$/),
  agentId: z.string().optional(),
  status: z.enum(["idle", "working"]),
  systemPrompt: z.string(),
  installedServers: z.array(z.string()),
  createdAt: z.string(),
  lastActiveAt: z.string(),
  workingDirectory: z.string(),
  transcriptPath: z.string().optional(),
  /** The server process that last changed the agent. */
  ownerPid: z.number().optional(),
  /** Whether the CLI has a conversation under `sessionId`. */
  hasConversation: z.boolean().default(false),
  totalCostUsd: z.number().default(0),
  lastAnswer: chatResultSchema.optional(),
});

export type AgentState = z.infer<typeof stateSchema>;
/** What `chat` returns. */
export type ChatResult = z.infer<typeof chatResultSchema>;
