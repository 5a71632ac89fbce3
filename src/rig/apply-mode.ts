import type { ModeOptions } from "../modes/mode.ts";
import { MODES } from "../modes/modes.ts";
import { permitOnly, toolMatcher } from "../modes/select.ts";
import { perListing } from "../toolset/listing.ts";
import type { Source, Toolset } from "../toolset/types.ts";
import type { Settings } from "./settings.ts";

const DEFAULT_MAX_FOUND = 30;

/** The source as a client meets it: behind `--allow` and `--deny`, then its mode. */
export async function applyMode(source: Source, settings: Settings, serverName: string): Promise<Source> {
  const defaultTarget = source.name ?? serverName;
  const matcher = (globs?: readonly string[]) => globs && toolMatcher(globs, defaultTarget);
  const [allowed, denied, pinned] = [settings.allow, settings.deny, settings.pin].map(matcher);
  const permit =
    allowed || denied
      ? permitOnly((tool) => (allowed?.(tool) ?? true) && !denied?.(tool))
      : (toolset: Toolset): Toolset => toolset;
  const options: ModeOptions = {
    searchToolName: settings.searchToolName,
    searchToolDescription: settings.searchToolDescription,
    topK: settings.topK,
    defaultTarget,
    pinned: perListing((tools) => (pinned ? tools.filter(pinned) : [])),
    maxFound: settings.maxFound ?? Math.max(DEFAULT_MAX_FOUND, settings.topK),
  };
  const { profile, searchQuota, policyDeny, upstream } = settings;
  const searchedAt: number[] = [];
  const profiled =
    profile &&
    (await import("../modes/agentcore.ts")).agentcore({
      searchQuota,
      searchedAt,
      isDenied: matcher(policyDeny),
      lambdaTargets: !upstream,
    });
  const mode = (profiled ?? MODES[settings.mode])(options);
  return {
    ...source,
    reset: () => void searchedAt.splice(0),
    open: (connection) => mode(permit(source.open(connection)), connection),
  };
}
