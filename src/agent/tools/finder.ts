import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { SearchDocument } from "../../search/document.ts";
import { hideKnownSecrets } from "../../secrets/command.ts";
import { LIMITS, limitText } from "../../system/limits.ts";
import { UserError } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import { runClaude } from "../claude/cli.ts";
import { writeRunFiles } from "../claude/run-files.ts";
import { warningsField } from "../registry/resolver.ts";
import { loadTrusted, type TrustedServer } from "../registry/trusted.ts";
import type { AgentSettings } from "../settings.ts";
import { makePrivateFolder } from "../state/agent-folder.ts";
import { TIMEOUTS } from "../timeouts.ts";

interface Choice {
  name: string;
  rationale: string;
}

export type Found = {
  servers: Choice[];
  /** Whether the model or the ranker chose the servers. */
  finder: "model" | "rank";
  /** Why the ranker was used instead of the model. */
  fallbackReason?: string;
  /** Names from the model that are not trusted. */
  rejected?: string[];
  costUsd?: number;
  warnings?: string[];
};

const SHORTLIST = 30;
const RANKED = 5;

const choicesSchema = z.object({ servers: z.array(z.object({ name: z.string(), rationale: z.string() })) });

const INSTRUCTIONS = `You equip an assistant with MCP servers for a task. You do not carry out the task.
From the servers listed, choose those that the task needs, and as few as will do; choose none if none fits.
Follow what a description says about when to use its server. Give each name exactly as listed, with one sentence of rationale.`;

/** The trusted servers that a task needs: shortlisted by the ranker, and chosen by the model where it answers. */
export async function findServers(settings: AgentSettings, task: string, signal: AbortSignal): Promise<Found> {
  if (Buffer.byteLength(task) > LIMITS.queryBytes) {
    throw new UserError(
      `task_prompt is over the limit of ${limitText(LIMITS.queryBytes)}. Describe the task more briefly.`,
    );
  }
  const trusted = await loadTrusted(settings);
  const { servers } = trusted;
  const { buildRanker } = await import("../../search/ranker.ts");
  const { hits } = buildRanker(servers.map(searchDocument)).rank(task, SHORTLIST);
  const best = hits.flatMap(({ at }) => servers[at] ?? []);
  const ranked = (fallbackReason?: string): Found => ({
    servers: best.slice(0, RANKED).map((server) => ({
      name: server.name,
      rationale: `Ranked close to the task: ${clip(server.description || server.name, 200)}`,
    })),
    finder: "rank",
    fallbackReason,
    ...warningsField(trusted),
  });
  if (settings.finder === "rank") return ranked();

  const shortlist = servers.length <= SHORTLIST ? [...new Set([...best, ...servers])] : best;
  if (shortlist.length === 0)
    return ranked("The ranker found no trusted server near the task. Name the services that it involves.");
  try {
    const { choices, costUsd } = await askModel(settings, task, shortlist, signal);
    const names = new Set(servers.map(({ name }) => name));
    const chosen = new Map(choices.filter(({ name }) => names.has(name)).map((choice) => [choice.name, choice]));
    const strangers = choices
      .filter(({ name }) => !names.has(name))
      .map(({ name }) => clip(hideKnownSecrets(name), 200));
    const rejected = strangers.length > 0 ? strangers : undefined;
    if (rejected && chosen.size === 0) return { ...ranked("The model named no trusted server."), rejected, costUsd };
    return { servers: [...chosen.values()], finder: "model", rejected, costUsd, ...warningsField(trusted) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    signal.throwIfAborted();
    return ranked(error.message);
  }
}

function searchDocument({ name, description }: TrustedServer): SearchDocument {
  return { name, aliases: [], description, details: [] };
}

/** Asks the model in a separate conversation that is not saved and has no tools or servers. */
async function askModel(
  settings: AgentSettings,
  task: string,
  shortlist: readonly TrustedServer[],
  signal: AbortSignal,
): Promise<{ choices: Choice[]; costUsd?: number }> {
  const folder = join(settings.baseFolder, `finder-${crypto.randomUUID()}`);
  makePrivateFolder(folder);
  try {
    const files = writeRunFiles(folder, []);
    const { $schema: _, ...schema } = z.toJSONSchema(choicesSchema);
    const listing = shortlist.map(({ name, description }) => `- ${name}: ${clip(description, 1000)}`).join("\n");
    const { result, failure } = await runClaude(settings, {
      args: [
        ...["--no-session-persistence", "--json-schema", JSON.stringify(schema)],
        ...["--system-prompt-file", files.write("instructions.txt", INSTRUCTIONS), "--tools", ""],
      ],
      mcpConfigPath: files.mcpConfigPath,
      prompt: `Servers:\n${listing}\n\nTask:\n${hideKnownSecrets(task)}`,
      cwd: settings.baseFolder,
      timeoutMs: TIMEOUTS.command,
      signal,
    });
    if (failure) throw new UserError(failure);
    const choices = choicesSchema.safeParse(result?.structured_output ?? jsonIn(result?.result)).data?.servers;
    if (!choices) throw new UserError("The model did not answer with a list of servers.");
    const tidy = ({ name, rationale }: Choice): Choice => ({
      name: name.trim(),
      rationale: hideKnownSecrets(rationale),
    });
    return { choices: choices.map(tidy), costUsd: result?.total_cost_usd };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A model may write its list out as text, bare or in an object, and not through the tool that the CLI gives it. */
function jsonIn(text = ""): unknown {
  try {
    return { servers: JSON.parse(text.slice(text.search(/\[\s*\{|\[\]/), text.lastIndexOf("]") + 1)) };
  } catch {
    return undefined;
  }
}
