import { stringifyJson } from "../system/exact-number.ts";
import { type ArgumentIssue, InvalidArgumentsError, RpcError } from "../toolset/errors.ts";
import { findTool, perListing } from "../toolset/listing.ts";
import { gatewayName } from "../toolset/names.ts";
import type { Tool, ToolResult, Toolset } from "../toolset/types.ts";
import { checkArguments } from "../toolset/validate.ts";
import { gateway } from "./gateway.ts";
import type { Mode } from "./mode.ts";

export interface AgentCoreOptions {
  /** Searches a minute, across all clients. */
  searchQuota?: number;
  /** When the searches that count against the quota ran. Emptying it lifts the quota. */
  searchedAt: number[];
  /** Whether a policy forbids a tool. */
  isDenied?(tool: Tool): boolean;
  /** Whether to imitate Lambda targets, whose results have only text. Those of real MCP servers stay unchanged. */
  lambdaTargets: boolean;
}

const SEARCH_SCHEMA = { type: "object", properties: { query: { type: "string" } }, required: ["query"] };
const SEARCH_DESCRIPTION =
  "Narrows the gateway's tools to the ones that suit a given context. " +
  "Call it only if many tools are on offer and you want just the subset that matches.";
const MINUTE_MS = 60_000;

/** `gateway` mode with the results and errors seen on a real AgentCore Gateway. docs/http.md says which are guesses. */
export function agentcore({ searchQuota, searchedAt, isDenied, lambdaTargets }: AgentCoreOptions): Mode {
  return (options) => {
    const { searchToolName, searchToolDescription = SEARCH_DESCRIPTION, defaultTarget } = options;
    const asGateway = gateway({ ...options, searchToolDescription, searchToolSchema: SEARCH_SCHEMA, bareSearch: true });
    const allowed = perListing((tools) => (isDenied ? tools.filter((tool) => !isDenied(tool)) : tools));
    const denied = perListing(
      (tools) =>
        new Set(tools.flatMap((tool) => (isDenied?.(tool) ? [gatewayName(tool, defaultTarget), tool.longName] : []))),
    );

    function countSearch(quota: number): void {
      const now = performance.now();
      while (now - (searchedAt[0] ?? now) >= MINUTE_MS) searchedAt.shift();
      if (searchedAt.length >= quota)
        throw new RpcError(-32003, `Rate exceeded: the quota is ${quota} searches a minute`);
      searchedAt.push(now);
    }

    return (source, connection): Toolset => {
      const toolset = asGateway({ ...source, list: () => allowed(source.list()) }, connection);
      return {
        ...toolset,
        async call(name, args, context) {
          if (denied(source.list()).has(name)) {
            throw new RpcError(
              -32002,
              `Tool Execution Denied: a policy does not permit ${name} [denied by --policy-deny]`,
            );
          }
          const definition = findTool(toolset.list(), name)?.definition;
          try {
            if (definition) checkArguments(definition, args);
            if (name === searchToolName && searchQuota) countSearch(searchQuota);
            const result = await toolset.call(name, args, context);
            // A tool with an `outputSchema` keeps its `structuredContent`, or clients would refuse its result.
            return lambdaTargets && name !== searchToolName && !definition?.outputSchema ? asLambda(result) : result;
          } catch (error) {
            if (error instanceof InvalidArgumentsError) error.message = validationText(error.issues);
            throw error;
          }
        },
      };
    };
  };
}

function asLambda({ structuredContent, ...result }: ToolResult): ToolResult {
  const onlyStructured = structuredContent !== undefined && result.content.length === 0;
  return {
    isError: false,
    ...result,
    ...(onlyStructured && { content: [{ type: "text", text: stringifyJson(structuredContent) }] }),
  };
}

function validationText(issues: readonly ArgumentIssue[]): string {
  const lines = issues.map(({ kind, path, message, actual, expected }) => {
    if (kind === "missing") return `- Missing required field(s): '${path.join("/")}'`;
    if (kind === "type") return `- Field '/${path.join("/")}' has invalid type: ${actual} found, ${expected} expected`;
    if (kind === "extra") return `- additionalProperties validation failed: '${path.join("/")}' ${message}`;
    return `- Field '/${path.join("/")}' ${message}`;
  });
  return ["ValidationException - Parameter validation failed: Invalid request parameters:", ...lines].join("\n");
}
