import { existsSync } from "node:fs";
import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import { hideSecrets } from "../../secrets/command.ts";
import { writeFileSafely } from "../../system/fs/write-file.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import { resultText, type StreamEvent } from "../claude/stream.ts";
import type { AgentState } from "./state.ts";

const messageSchema = z.looseObject({
  /** `user`, `assistant`, `tool_call`, `tool_result` or `error`. */
  role: z.string(),
  timestamp: z.string(),
  text: z.string().optional(),
  tool: z.string().optional(),
  callId: z.string().optional(),
  input: z.unknown().optional(),
  isError: z.boolean().optional(),
});
const transcriptSchema = z.looseObject({
  version: z.literal(1),
  sessionId: z.string(),
  createdAt: z.string(),
  messages: z.array(messageSchema),
});

export type Message = z.infer<typeof messageSchema>;
export type Transcript = z.infer<typeof transcriptSchema>;

const LONGEST_TOOL_RESULT = 50_000;

export function emptyTranscript({ sessionId, createdAt }: AgentState): Transcript {
  return { version: 1, sessionId, createdAt, messages: [] };
}

export async function readTranscript(path: string): Promise<Transcript | undefined> {
  if (!existsSync(path)) return undefined;
  return readDataFile(path, "the transcript", transcriptSchema).catch((error: unknown) => {
    throw new UserError(`${messageOf(error)}\nDelete that file; the subagent's conversation goes on without it.`);
  });
}

export function writeTranscript(path: string, transcript: Transcript): void {
  writeFileSafely(path, `${JSON.stringify(transcript, null, 2)}\n`, { mode: 0o600 });
}

export function textMessage(role: "user" | "assistant" | "error", text: string): Message {
  return { role, timestamp: new Date().toISOString(), text: hideSecrets(text) };
}

/** What an event of the CLI's stream adds to a transcript. */
export function messagesIn(event: StreamEvent): Message[] {
  if (!("message" in event)) return [];
  const timestamp = new Date().toISOString();
  return event.message.content.map((block): Message => {
    if (block.type === "text") return textMessage(event.type, block.text);
    if (block.type === "tool_use")
      return { role: "tool_call", timestamp, tool: block.name, callId: block.id, input: hideSecrets(block.input) };
    const text = clip(resultText(block.content), LONGEST_TOOL_RESULT);
    return { role: "tool_result", timestamp, callId: block.tool_use_id, text, isError: block.is_error ?? false };
  });
}

export function transcriptMarkdown({ sessionId, messages }: Transcript): string {
  const sections = messages.map(({ role, timestamp, text = "", tool, input, isError }) => {
    if (role === "tool_call")
      return `## Call of ${tool} (${timestamp})\n\n${fenced(JSON.stringify(input ?? {}, null, 2))}`;
    if (role === "tool_result") return `## ${isError ? "Tool error" : "Tool result"} (${timestamp})\n\n${fenced(text)}`;
    return `## ${role.charAt(0).toUpperCase()}${role.slice(1)} (${timestamp})\n\n${text}`;
  });
  return `${[`# Session ${sessionId}`, ...sections].join("\n\n")}\n`;
}

function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}\n${text}\n${fence}`;
}
