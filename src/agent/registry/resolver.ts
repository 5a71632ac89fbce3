import { hideSecrets } from "../../secrets/command.ts";
import { own } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { plural } from "../../system/words.ts";
import { loadSecrets } from "../secrets.ts";
import type { AgentSettings } from "../settings.ts";
import { type Given, parseGiven } from "./inputs.ts";
import { type Launchable, launchEntry } from "./launch-entry.ts";
import { loadTrusted, type Trusted } from "./trusted.ts";

export interface Resolver {
  trusted: Trusted;
  /** A server ready to start, or why it is not. */
  resolve(name: string, config?: unknown): Promise<Launchable | { name: string; error: string }>;
}

const MOST_WARNINGS = 20;

/** Reads the trusted files and the secrets as they are now, so that an edit takes effect on the next call. */
export async function openResolver(settings: AgentSettings, saved: Record<string, Given>): Promise<Resolver> {
  const secrets = await loadSecrets(settings.secretsPath);
  const trusted = await loadTrusted(settings);
  return {
    trusted,
    async resolve(name, config) {
      try {
        return await launchEntry(trusted.get(name), parseGiven(config ?? own(saved, name) ?? {}), secrets, settings);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { name, error: hideSecrets(error.message) };
      }
    },
  };
}

/** The `warnings` field of a result, when there are any. */
export function warningsField({ warnings }: Trusted): { warnings?: string[] } {
  const rest = warnings.length - MOST_WARNINGS;
  if (warnings.length === 0) return {};
  return {
    warnings: [...warnings.slice(0, MOST_WARNINGS), ...(rest > 0 ? [`And ${plural(rest, "more warning")}.`] : [])],
  };
}
