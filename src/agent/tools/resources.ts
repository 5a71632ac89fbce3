import { pathToFileURL } from "node:url";
import type { Resource } from "@modelcontextprotocol/server";
import type { AgentFolder } from "../state/agent-folder.ts";
import type { Residence } from "../state/agent-store.ts";
import { emptyTranscript, readTranscript, transcriptMarkdown } from "../state/transcript.ts";

const uriOf = (path: string): string => pathToFileURL(path).href;
const JSON_TYPE = "application/json";

export function resourcesOf(folder: AgentFolder): Resource[] {
  return [
    {
      uri: uriOf(folder.statePath),
      name: "Subagent State",
      description: "Session, status, installed servers and system prompt",
      mimeType: JSON_TYPE,
    },
    {
      uri: uriOf(folder.transcriptPath),
      name: "Subagent Transcript",
      description: "The whole conversation, with tool calls and results",
      mimeType: JSON_TYPE,
    },
  ];
}

/** The state, or the transcript as JSON or Markdown. The address is only ever compared, never opened. */
export async function readResource(
  residence: Residence,
  uri: string,
): Promise<{ mimeType: string; text: string } | undefined> {
  const folder = await residence.folder();
  const asJson = (value: unknown) => ({ mimeType: JSON_TYPE, text: JSON.stringify(value, null, 2) });
  if (!folder || ![folder.statePath, folder.transcriptPath, folder.markdownPath].some((path) => uriOf(path) === uri))
    return undefined;
  const state = (await residence.peek())?.state;
  if (uri === uriOf(folder.statePath)) return state && asJson(state);
  const transcript = (await readTranscript(folder.transcriptPath)) ?? (state && emptyTranscript(state));
  if (!transcript) return undefined;
  return uri === uriOf(folder.transcriptPath)
    ? asJson(transcript)
    : { mimeType: "text/markdown", text: transcriptMarkdown(transcript) };
}
