import { UserError } from "../system/user-error.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../toolset/names.ts";
import { handshakeProtocols } from "../toolset/protocols.ts";
import { type Chosen, HTTP_SETTINGS, SETTING_NAMES, type SettingName } from "./setting-table.ts";

/** What `--passthrough` would have to change. */
const RESHAPING: readonly SettingName[] = [
  "repair",
  "pageSize",
  "allow",
  "deny",
  "pin",
  "direct",
  "splitCalls",
  "profile",
  "embeddingsUrl",
  "protocol",
  "serverName",
  "http",
];

/** Refuses settings that cannot hold together. `label` names a setting as the user gave it. */
export function checkTogether(chosen: Chosen, label: (name: SettingName) => string): void {
  const conflict = findConflict(chosen, label);
  if (conflict) throw new UserError(conflict);
}

function findConflict(chosen: Chosen, label: (name: SettingName) => string): string | undefined {
  const given = (names: readonly SettingName[]): string[] =>
    names.filter((name) => chosen[name] !== undefined).map(label);
  const { mode, auth = "none" } = chosen;
  const inMode = `${label("mode")} ${mode}`;

  const sources = given(["config", "upstream", "tools"]);
  if (sources.length > 1) return `${sources.join(" and ")} each name the tools to serve. Use one of them.`;

  const needs: [SettingName[], boolean, string][] = [
    [["record", "passthrough", "repair"], chosen.upstream !== undefined, "--upstream FILE"],
    [
      ["embeddingsModel", "embeddingsTimeout", "embeddingsWait"],
      chosen.embeddingsUrl !== undefined,
      "--embeddings-url URL",
    ],
    [["searchQuota", "policyDeny"], chosen.profile !== undefined, "--profile agentcore"],
    [
      SETTING_NAMES.filter((name) => name in HTTP_SETTINGS && (name !== "auth" || auth !== "none")),
      chosen.http !== undefined,
      "--http PORT",
    ],
    [["token"], auth !== "none", "--auth bearer"],
    [["tokenTtl", "scope"], auth !== "none", "--auth oauth"],
  ];
  for (const [names, met, needed] of needs) {
    const [name] = met ? [] : given(names);
    if (name) return `${name} needs ${needed}.`;
  }

  if (chosen.passthrough) {
    const [other] = mode && mode !== "full" ? [inMode] : given(RESHAPING);
    if (other) return `${label("passthrough")} relays stdio unchanged, so it cannot go with ${other}.`;
  }
  if (chosen.profile && mode && mode !== "gateway") {
    return `${label("profile")} agentcore serves gateway mode, so it cannot go with ${inMode}.`;
  }
  if (mode === "dynamic" && chosen.protocol && handshakeProtocols(chosen.protocol).length === 0) {
    return `${inMode} cannot go with ${label("protocol")} 2026-07-28 alone: that revision forbids a call to change the listing. Add 2025-11-25, or use dispatch.`;
  }
  if (mode === "dynamic" && chosen.stateless) {
    return `${inMode} keeps a listing for each client, so it cannot go with ${label("stateless")}. Use dispatch.`;
  }
  const { searchToolName, splitCalls } = chosen;
  if (mode === "dispatch" && (searchToolName === CALL_TOOL || (splitCalls && searchToolName === CALL_READ_TOOL))) {
    return `${label("searchToolName")} cannot be "${searchToolName}" in ${inMode}, which has a tool of that name.`;
  }
  return undefined;
}
