import { describeEvent } from "../../events/describe.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { describeCall, describeRequest } from "../../model/describe.ts";
import type { Call, ModelRequest, SeenResult } from "../../model/types.ts";
import { servingArguments } from "../../rig/settings.ts";
import { count, plural } from "../../system/words.ts";
import { eventsNamed, type ServerPlan } from "./test-server.ts";

/** One run, cut down to what a reader needs to check its verdict. */
export interface Evidence {
  label?: string;
  /** The server's flags, and its config. */
  server: string;
  config?: string;
  request?: string;
  steps: { model: string; client: string }[];
  wire: string[];
  ending: string;
  stderr: string;
  /** What the client told the server and the model about itself. */
  clientVersion?: string;
  model?: string;
}

interface Run {
  plan: ServerPlan & { label?: string; withoutServer?: true; servers?: ReadonlyMap<string, ServerPlan> };
  first?: ModelRequest;
  steps: readonly { call: Call; seen?: SeenResult }[];
  events: readonly LogEvent[];
  ending: string;
  stderr: string;
}

export function collectEvidence({ plan, first, steps, events, ending, stderr }: Run): Evidence {
  const flags = [...(plan.config ? ["--config", "config.json"] : []), ...servingArguments(plan.settings ?? {})];
  const lines = events
    .filter(({ event }) => event !== "message")
    .map((event) => describeEvent(event))
    .map(({ label, text }) => `${label}: ${text}`);
  return {
    label: plan.label,
    server: plan.withoutServer
      ? "no server"
      : plan.servers
        ? `a replay of each of ${[...plan.servers.keys()].join(", ")}`
        : ["mcp-rig", ...flags].join(" "),
    config: plan.config && abridged(JSON.stringify(plan.config, null, 1)),
    request: first && describeRequest(first),
    steps: ends(steps, 20).map(({ call, seen }) => ({ model: abridged(describeCall(call)), client: seenText(seen) })),
    wire: ends(lines, 40),
    ending,
    stderr: abridged(stderr),
    clientVersion: eventsNamed(events, "initialize")[0]?.client_version ?? undefined,
    model: first?.model,
  };
}

/** Keeps both the start and the end of a long text, since a client may have cut either. */
export function abridged(text: string, most = 2400): string {
  if (text.length <= most) return text;
  const note = `\n[mcp-rig left out ${count(text.length - most)} characters here]\n`;
  return text.slice(0, most / 2) + note + text.slice(-most / 2);
}

function ends<T>(items: readonly T[], most: number): T[] {
  return items.length <= most ? [...items] : [...items.slice(0, most / 2), ...items.slice(-most / 2)];
}

function seenText(seen: SeenResult | undefined): string {
  if (!seen) return "(no result came)";
  const notes = [
    ...(seen.isError ? ["marked as an error"] : []),
    ...(seen.images ? [plural(seen.images, "image")] : []),
    ...(seen.unread ?? []).map((type) => `a block of type ${type}`),
  ];
  return [abridged(seen.text), ...notes.map((note) => `(${note})`)].join("\n").trim() || "(no text)";
}
