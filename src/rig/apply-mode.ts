import type { Emit } from "../events/schema.ts";
import { forModel, isReadOnly, requiresUser } from "../modes/marks.ts";
import type { ModeOptions } from "../modes/mode.ts";
import { MODES } from "../modes/modes.ts";
import { admissionMatcher, permitOnly, toolMatcher } from "../modes/select.ts";
import type { ToolSearch } from "../modes/tool-index.ts";
import { perListing } from "../toolset/listing.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../toolset/names.ts";
import type { Source, Tool, Toolset } from "../toolset/types.ts";
import { idlePatterns } from "./idle-patterns.ts";
import type { Settings } from "./settings.ts";

const DEFAULT_MAX_FOUND = 30;

/** The source as a client meets it: behind `--allow` and `--deny`, then its mode. */
export async function applyMode(
  source: Source,
  settings: Settings,
  serverName: string,
  emit: Emit,
  search?: ToolSearch,
): Promise<Source> {
  const defaultTarget = source.name ?? serverName;
  const matcher = (globs?: readonly string[]) => globs && toolMatcher(globs, defaultTarget);
  const allowed = settings.allow && admissionMatcher(settings.allow, defaultTarget);
  const [denied, pinned, direct] = [settings.deny, settings.pin, settings.direct].map(matcher);
  const isDirect = (tool: Tool): boolean => requiresUser(tool) || direct?.(tool) === true;
  const warned = new Set<string>();

  function bypassesRule(tool: Tool): boolean {
    const { name } = tool.definition;
    const forwarders = [CALL_TOOL, ...(settings.splitCalls && isReadOnly(tool) ? [CALL_READ_TOOL] : [])];
    const isForwarded = settings.mode === "dispatch" && !isDirect(tool);
    const reason = source.bypassedRule?.(
      tool,
      isForwarded ? [...forwarders, ...(pinned?.(tool) ? [name] : [])] : [name],
    );
    if (reason === undefined) return false;
    if (!warned.has(name)) emit("warning", { reason });
    warned.add(name);
    return true;
  }

  const isPermitted = (tool: Tool): boolean => (allowed?.(tool) ?? true) && !denied?.(tool) && !bypassesRule(tool);
  const permit = permitOnly(allowed || denied || source.bypassedRule ? isPermitted : undefined);
  const options: ModeOptions = {
    searchToolName: settings.searchToolName,
    searchToolDescription: settings.searchToolDescription,
    instructions: source.instructions,
    topK: settings.topK,
    search,
    defaultTarget,
    pinned: perListing((tools) => forModel(tools).filter((tool) => isDirect(tool) || pinned?.(tool))),
    isDirect,
    splitCalls: settings.splitCalls ?? false,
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
  const watch = onFirstListing((tools) => {
    for (const reason of idlePatterns(settings, tools, defaultTarget)) emit("warning", { reason });
  });
  return {
    ...source,
    reset: () => void searchedAt.splice(0),
    open: (connection) => mode(permit(watch(source.open(connection))), connection),
  };
}

/** Middleware that shows `see` the first whole listing of any client, once. */
function onFirstListing(see: (tools: readonly Tool[]) => void): (toolset: Toolset) => Toolset {
  let isSeen = false;
  function look(toolset: Toolset): void {
    if (isSeen) return;
    isSeen = true;
    see(toolset.list());
  }
  return (toolset) => {
    const { ready } = toolset;
    if (!ready) look(toolset);
    if (!ready || isSeen) return toolset;
    return { ...toolset, ready: () => (isSeen ? ready() : ready().then(() => look(toolset))) };
  };
}
