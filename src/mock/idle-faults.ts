/**
 * Finds the faults that would do nothing. These are warnings, not errors: one config may be served in several ways, and
 * a config that an earlier release took must still open.
 */
import { LimitError } from "../system/budget.ts";
import { clip, series } from "../system/words.ts";
import {
  type Fault,
  type FaultSetting,
  HTTP_FAULTS,
  methodStruck,
  RESOURCE_METADATA,
  ROUTE_FAULTS,
  SIGN_IN_ROUTES,
} from "../toolset/fault.ts";
import { callMatcher } from "../toolset/glob.ts";
import { CALL_READ_TOOL, CALL_TOOL, gatewayName } from "../toolset/names.ts";
import { handshakeProtocols, MODERN_PROTOCOL } from "../toolset/protocols.ts";
import type { MockConfig } from "./config.ts";
import { METHODS } from "./schema/fault.ts";

const FILTERS = ["method", "tool", "nth", "probability"] as const;

export function idleFaults(config: MockConfig, served: FaultSetting): string[] {
  return config.faults.flatMap((fault, at) => {
    const subject = `faults[${at}] (${fault.do})`;
    const ignored = fault.do === "slow_start" ? FILTERS.filter((key) => fault[key] !== undefined) : [];
    const reason = whyIdle(fault, config, served);
    if (reason) return `${subject} does nothing: ${reason}`;
    return ignored.length > 0 ? `${subject} comes before any request, so it ignores ${series(ignored, "and")}.` : [];
  });
}

function whyIdle(fault: Fault, config: MockConfig, served: FaultSetting): string | undefined {
  if (fault.do === "slow_start") return served.isRunning ? "the server has started already." : undefined;
  const method = methodStruck(fault);
  if (method !== undefined && SIGN_IN_ROUTES.includes(method)) return idleOnRoute(fault, method, served);
  return (
    (method === undefined ? undefined : idleMethod(method, config, served)) ??
    idleKind(fault, served) ??
    (fault.tool === undefined ? undefined : idleTool(fault.tool, config, served))
  );
}

function idleOnRoute(fault: Fault, route: string, { auth }: FaultSetting): string | undefined {
  if (!ROUTE_FAULTS.includes(fault.do)) return `on ${route}, use ${series(ROUTE_FAULTS, "or")}.`;
  const isServed = auth === "oauth" || (auth === "bearer" && route === RESOURCE_METADATA);
  return isServed ? undefined : `${route} is served only with --http and --auth oauth.`;
}

function idleMethod(method: string, config: MockConfig, { isHttp, protocols }: FaultSetting): string | undefined {
  if (!METHODS.includes(method) && !method.startsWith("tasks/")) {
    const route = SIGN_IN_ROUTES.find((each) => method.toLowerCase().includes(each.slice(1)));
    const fix = route ? `Did you mean "${route}"?` : "Give a method such as tools/call, or a route such as /token.";
    return `${JSON.stringify(clip(method, 200))} is not a request that MCP clients send. ${fix}`;
  }
  const [hasResources, hasPrompts] = [config.resources.length + config.templates.length > 0, config.prompts.length > 0];
  if (method.startsWith("resources/") && !hasResources) return "the config has no resources for a client to ask about.";
  if (method.startsWith("prompts/") && !hasPrompts) return "the config has no prompts for a client to ask about.";
  if (method === "completion/complete" && !hasResources && !hasPrompts) return "the config has nothing to complete.";
  // Over HTTP, the opening of an era that is not on offer is turned away before the faults.
  const isUnoffered =
    method === "initialize"
      ? handshakeProtocols(protocols).length === 0
      : method === "server/discover" && !protocols.includes(MODERN_PROTOCOL);
  return isHttp && isUnoffered ? `--protocol leaves out the revisions that have ${method}.` : undefined;
}

function idleKind({ do: kind, method = "tools/list", tool }: Fault, served: FaultSetting): string | undefined {
  if (kind === "expire_token" && served.auth !== "oauth") return "it needs --http and --auth oauth.";
  if (HTTP_FAULTS.some((each) => each === kind) && !served.isHttp) return "it needs --http.";
  if (kind === "stderr_flood" && served.isInProcess) return "a mock in your own process has no stderr of its own.";
  const isOnListing = method.endsWith("/list") && tool === undefined;
  return kind === "cursor_loop" && !isOnListing ? "only a listing has a cursor." : undefined;
}

function idleTool(glob: string, { tools }: MockConfig, served: FaultSetting): string | undefined {
  const fits = callMatcher([glob]);
  const { searchToolName, defaultTarget } = served;
  try {
    const isCallable =
      [searchToolName, CALL_TOOL, CALL_READ_TOOL].some((name) => fits([name])) ||
      tools.some(
        ({ key, listed }) =>
          fits([key]) ||
          fits([gatewayName({ ...listed, definition: { ...listed.definition, name: key } }, defaultTarget)]),
      );
    return isCallable ? undefined : `no tool fits ${JSON.stringify(clip(glob, 200))}.`;
  } catch (error) {
    // The call that meets this limit is told of it.
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}
