import { pathToFileURL } from "node:url";
import type { Resource } from "@modelcontextprotocol/server";
import type { AgentFolder } from "../state/agent-folder.ts";
import type { AgentStore } from "../state/agent-store.ts";
import { emptyTranscript, readTranscript, transcriptMarkdown } from "../state/transcript.ts";

const fileUri = (path: string): string => pathToFileURL(path).href;
const JSON_TYPE = "application/json";

export function listResources(folder: AgentFolder): Resource[] {
  return [
    {
      uri: fileUri(folder.statePath),
      name: "Subagent State",
      description: "Session, status, installed servers and system prompt",
      mimeType: JSON_TYPE,
    },
    {
      uri: fileUri(folder.transcriptPath),
      name: "Subagent Transcript",
      description: "The whole conversation, with tool calls and results",
      mimeType: JSON_TYPE,
    },
  ];
}

/** The state, or the transcript as JSON or Markdown. The address is only ever compared, never opened. */
export async function readResource(
  store: AgentStore,
  uri: string,
): Promise<{ mimeType: string; text: string } | undefined> {
  const folder = await store.folder();
  const asJson = (value: unknown) => ({ mimeType: JSON_TYPE, text: JSON.stringify(value, null, 2) });
  if (!folder || ![folder.statePath, folder.transcriptPath, folder.markdownPath].some((path) => fileUri(path) === uri))
    return undefined;
  const state = (await store.peek())?.state;
  if (uri === fileUri(folder.statePath)) return state && asJson(state);
  const transcript = (await readTranscript(folder.transcriptPath)) ?? (state && emptyTranscript(state));
  if (!transcript) return undefined;
  return uri === fileUri(folder.transcriptPath)
    ? asJson(transcript)
    : { mimeType: "text/markdown", text: transcriptMarkdown(transcript) };
}
