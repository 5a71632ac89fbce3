import { pathToFileURL } from "node:url";
import * as z from "zod";
import { writeFileSafely } from "../../system/fs/write-file.ts";
import type { JsonObject } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { jsonResult } from "../../toolset/results.ts";
import type { CallContext, ToolResult } from "../../toolset/types.ts";
import { Stop } from "../claude/cli.ts";
import { openResolver } from "../registry/resolver.ts";
import type { AgentSettings } from "../settings.ts";
import type { ChatResult } from "../state/state.ts";
import { readTranscript, transcriptMarkdown } from "../state/transcript.ts";
import type { Subagent } from "../subagent.ts";
import { TIMEOUTS } from "../timeouts.ts";
import { askServers } from "./capabilities.ts";
import type { ToolName } from "./definitions.ts";
import { diagnose } from "./diagnose.ts";
import { findServers } from "./finder.ts";

type Handler = (args: JsonObject, context: CallContext) => Promise<ToolResult>;

const HEARTBEAT_MS = 10_000;
/** A model cannot read resources in every client, so the end of the transcript is in the result too. */
const INLINE_TRANSCRIPT = 20_000;
const WORKING = { status: "working", note: "Call chat with no prompt to wait for the answer." };

const optionalText = z.string().optional();
const names = z.array(z.string());

/** What each tool does with arguments that fit its schema. A `UserError` becomes an error result. */
export function toolHandlers(settings: AgentSettings, subagent: Subagent): Record<ToolName, Handler> {
  return {
    async init_agent(args) {
      const request = {
        systemPrompt: z.string().parse(args.system_prompt),
        workingDirectory: optionalText.parse(args.working_directory),
        agentId: optionalText.parse(args.agent_id),
      };
      return outcome(await subagent.init(request));
    },
    async find_servers(args, { signal }) {
      return outcome(await findServers(settings, z.string().parse(args.task_prompt), signal));
    },
    async install_servers(args) {
      const configs = z.record(z.string(), z.unknown()).default({}).parse(args.server_configs);
      const result = await subagent.install({ names: names.parse(args.server_names), configs });
      return outcome(
        result,
        result.installations.every(({ status }) => status === "failed"),
      );
    },
    chat: (args, context) => chat(subagent, args, context),
    async inspect_transcript({ format }) {
      const folder = await subagent.store.folder();
      const transcript = folder && (await readTranscript(folder.transcriptPath));
      if (!folder || !transcript) throw new UserError("There is no transcript yet. Call init_agent, then chat.");
      const { messages } = transcript;
      const text =
        format === "json"
          ? messages.map((message) => JSON.stringify(message)).join("\n")
          : transcriptMarkdown(transcript);
      if (format !== "json") writeFileSafely(folder.markdownPath, text, { mode: 0o600 });
      const truncated = text.length > INLINE_TRANSCRIPT;
      const end = truncated ? text.slice(-INLINE_TRANSCRIPT).replace(/^.*\n(?=.)|^[\udc00-\udfff]/, "") : text;
      return outcome({
        transcriptUri: pathToFileURL(format === "json" ? folder.transcriptPath : folder.markdownPath).href,
        metadata: {
          messageCount: messages.length,
          lastUpdated: messages.at(-1)?.timestamp ?? transcript.createdAt,
          truncated,
        },
        transcript: format === "json" ? messages.slice(truncated ? -end.split("\n").length : 0) : end,
      });
    },
    stop_agent: async ({ force }) => outcome(await subagent.stop(force === true)),
    async get_server_capabilities(args, { signal }) {
      const saved = (await (await subagent.store.folder())?.readGiven()) ?? {};
      const servers = await askServers(await openResolver(settings, saved), names.parse(args.server_names), signal);
      return outcome(
        { servers },
        servers.every(({ error }) => error !== undefined),
      );
    },
    diagnose_agent: async (_, { signal }) => outcome(await diagnose(settings, subagent.store, signal)),
  };
}

async function chat(subagent: Subagent, args: JsonObject, context: CallContext): Promise<ToolResult> {
  const prompt = optionalText.parse(args.prompt)?.trim() ? String(args.prompt) : undefined;
  const timeout = z.number().optional().parse(args.timeout);
  const { signal } = context;
  let steps = 0;
  const report = (message: string): void => void context.progress(++steps, undefined, message).catch(() => {});
  // Many clients reset their timeout on each progress notification.
  const heartbeat = setInterval(() => report("The subagent is still working"), HEARTBEAT_MS);
  try {
    if (prompt === undefined) {
      return answerResult(await subagent.awaitAnswer(args.background ? 0 : (timeout ?? TIMEOUTS.wait), signal, report));
    }
    const run = await subagent.start(prompt, timeout ?? TIMEOUTS.chat);
    if (args.background) return outcome(WORKING);
    const cancel = (): void => run.stop(new Stop("The run was cancelled, as its client gave up the call or left."));
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    run.listeners.add(report);
    return answerResult(await run.done);
  } finally {
    clearInterval(heartbeat);
  }
}

function answerResult(answer: ChatResult | undefined): ToolResult {
  return outcome(answer ?? WORKING, answer?.status === "failed");
}

function outcome(data: JsonObject, isError = false): ToolResult {
  return { ...jsonResult(data), isError };
}
