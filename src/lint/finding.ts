import type { RuledClient } from "../clients/types.ts";
import type { ToolFate } from "../fates/fate.ts";
import { count } from "../system/words.ts";
import { type ListedServer, listedTools } from "../toolset/listed-server.ts";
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
export const EMPTY_RULE = "no-tools";

/** Whether it is about a whole server or client. The rule tells, since a server may well name a tool `*`. */
export function isAboutWhole({ rule }: Pick<Finding, "rule">): boolean {
  return [SERVER_RULE, BUDGET_RULE, EMPTY_RULE].includes(rule);
}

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
          fix: "Mend the server, or its entry, so that it lists its tools to the end. Until then none of them is judged.",
          basis: "observed: mcp-rig's own attempt to list it",
          change: "dropped",
          culprit: null,
        },
  );
}

/** Beside servers with tools, one with none may well offer only resources or prompts. */
export function emptinessFindings(servers: readonly ListedServer[]): Finding[] {
  if (servers.some((server) => server.failure !== undefined || listedTools(server, true).length > 0)) return [];
  return servers.map(({ key }) => ({
    rule: EMPTY_RULE,
    severity: "error",
    client: EVERY,
    server: key,
    tool: EVERY,
    path: "",
    message: "it lists no tools, so there is nothing to judge",
    fix: "Check that this is the right file or command, and that the server has the settings that its tools need.",
    basis: "observed: its listing",
    change: null,
    culprit: null,
  }));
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
