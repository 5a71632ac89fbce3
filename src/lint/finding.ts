import type { RuledClient } from "../clients/types.ts";
import type { ToolFate } from "../fates/fate.ts";
import { count } from "../system/words.ts";
import type { ListedServer } from "../toolset/listed-server.ts";
import { CHANGES, type Change, type Severity } from "../toolset/treatment.ts";

/** Stands for the client, server or tool of a finding that is about all of them. */
export const EVERY = "*";

/** One thing that `lint` found, as `--json` prints it. */
export interface Finding {
  rule: string;
  severity: Severity;
  client: string;
  server: string;
  /** As `ToolFate.name` has it. */
  tool: string;
  /** A JSON Pointer into the tool's definition as it was sent. Empty for the whole tool. */
  path: string;
  message: string;
  fix: string;
  basis: string;
  /** What becomes of the tool. Dead weight and a budget change nothing. */
  change: Change | null;
  /** The tool to blame, when this one is lost only because of that one. */
  culprit: string | null;
  /** With a baseline, on an error or a warning: whether the baseline lacks it. */
  new?: boolean;
}

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

export const SERVER_RULE = "server-failed";
export const BUDGET_RULE = "token-budget";

/** For a difference whose rule has no advice of its own. */
const GENERAL_FIXES: Record<Change, string> = {
  dropped: "Run mcp-rig probe on this server to see what the client does with the tool.",
  refused: "Change the definition so that the model's API accepts it.",
  uncallable: "Run mcp-rig probe on this server to see where a call stops.",
  truncated: "Shorten the description, and put what matters first.",
  rewritten: "If the model needs what was lost, say it in the tool's description.",
  exposed: "List the tool only to clients that obey _meta.ui.visibility.",
  at_risk: "Change the definition so that the model's API accepts it.",
  renamed: "Nothing, unless a description or a prompt calls the tool by its own name.",
  extended: "Nothing: the client adds this by itself.",
  hidden: 'Nothing, unless the model should call it: then add "model" to _meta.ui.visibility.',
};

/** Whether a finding makes the run fail. */
export function fails(finding: Finding): boolean {
  return finding.new ?? finding.severity === "error";
}

/** A finding for each difference in the fates of one client's tools. */
export function fateFindings(client: RuledClient, fates: readonly ToolFate[]): Finding[] {
  const clientBasis = basisText(client);
  const isReported = client.basis.kind === "reported";
  const basisOf = (own: string | undefined): string => {
    if (own === undefined) return clientBasis;
    return isReported ? `${REPORTED}: ${own}` : own;
  };
  return fates.flatMap(({ name, server, details }) =>
    details.map(
      ({ rule, change, path, message, fix, basis, culprit }): Finding => ({
        rule,
        severity: CHANGES[change],
        client: client.name,
        server,
        tool: name,
        path,
        message,
        fix: fix ?? GENERAL_FIXES[change],
        basis: basisOf(basis),
        change,
        culprit: culprit ?? null,
      }),
    ),
  );
}

const REPORTED = "reported, not measured";

/** Where a client's rules come from, in words. */
export function basisText({ basis: { kind, source } }: Pick<RuledClient, "basis">): string {
  return `${kind === "reported" ? REPORTED : kind}: ${source}`;
}

export function failureFindings(servers: readonly ListedServer[]): Finding[] {
  return servers.flatMap(({ key, failure }): Finding | [] =>
    failure === undefined
      ? []
      : {
          rule: SERVER_RULE,
          severity: "error",
          client: EVERY,
          server: key,
          tool: EVERY,
          path: "",
          message: `its tools could not be listed: ${failure}`,
          fix: "Make the server start and list its tools to the end. Until then none of them is judged.",
          basis: "observed: mcp-rig's own attempt to list it",
          change: "dropped",
          culprit: null,
        },
  );
}

export function budgetFinding(client: RuledClient, tokens: number, budget: number): Finding {
  return {
    rule: BUDGET_RULE,
    severity: "error",
    client: client.name,
    server: EVERY,
    tool: EVERY,
    path: "",
    message: `about ${count(tokens)} tokens are in every request, ${count(tokens - budget)} over the budget of ${count(budget)}`,
    fix: "Shorten or remove the heaviest tools, or raise --max-tokens.",
    basis: `an estimate from the client's rules, which are ${basisText(client)}`,
    change: null,
    culprit: null,
  };
}
