/** What Cursor is reported to do to tools. */
import { type ListedTool, listedTools } from "../../toolset/listed-server.ts";
import type { Difference } from "../../toolset/treatment.ts";
import type { ToolRules } from "../types.ts";
import { asReported } from "./reported.ts";

export function cursorNameIssue(server: string, tool: string): string | undefined {
  return server.length + tool.length >= 60
    ? "it is reported to drop a tool whose name and server's name come to 60 characters or more"
    : undefined;
}

export const cursorRules: ToolRules = {
  basis: { kind: "reported", source: "users' reports of 2026" },
  speaksModern: false,
  ownTools: 0,
  treat: (servers) =>
    servers.flatMap((server) => listedTools(server, false)).map((tool) => asReported(tool, nameFlaws(tool))),
};

function nameFlaws({ server, name }: ListedTool): Difference[] {
  const message = cursorNameIssue(server.key, name);
  if (!message) return [];
  const fix = "Shorten the tool's name, or the server's key in the client's config.";
  const basis = "https://github.com/ComposioHQ/composio/issues/2788";
  return [{ change: "dropped", rule: "name-length", path: "/name", message, fix, basis }];
}
