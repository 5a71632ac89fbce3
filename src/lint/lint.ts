import type { RuledClient, ToolRules } from "../clients/types.ts";
import { judgeTreatments, type ToolFate } from "../fates/fate.ts";
import { applyVendorRules } from "../fates/vendor.ts";
import { type ListedServer, offeredTo } from "../toolset/listed-server.ts";
import type { ApiName } from "../toolset/treatment.ts";
import { type Baseline, type BaselineOutcome, compareWithBaseline, underKeysOf } from "./baseline.ts";
import { type ClientCost, costsIn } from "./costs.ts";
import {
  budgetFinding,
  emptinessFindings,
  type Finding,
  fails,
  failureFindings,
  fateFindings,
  SEVERITIES,
} from "./finding.ts";
import { type ServerWeight, weighListings } from "./listing-weight.ts";

export interface ClientLint {
  client: string;
  title: string;
  basis: ToolRules["basis"];
  /** The API whose rules were applied. Null where the user picks among the vendors. */
  api: ApiName | null;
  tools: ToolFate[];
  costs: ClientCost;
}

/** What `--json` prints. */
export interface LintResult {
  ok: boolean;
  /** Errors, then warnings, then notes. */
  findings: Finding[];
  baseline?: BaselineOutcome;
  servers: ServerWeight[];
  clients: ClientLint[];
}

export interface Gates {
  /** The most that may be in every request of any one client. */
  maxTokens?: number;
  baseline?: Baseline;
}

/** Predicts what each client does with the tools of these servers, all connected at once. */
export function lintServers(
  servers: readonly ListedServer[],
  clients: readonly RuledClient[],
  { maxTokens = Number.POSITIVE_INFINITY, baseline }: Gates = {},
): LintResult {
  const listed = servers.filter(({ failure }) => failure === undefined);
  const { weights, notes } = weighListings(servers);
  const judged = clients.map((client) => {
    const outcome = lintClient(
      client,
      listed.map((server) => offeredTo(server, client.declares)),
    );
    const tokens = outcome.costs.up_front_tokens;
    const overBudget = tokens > maxTokens ? [budgetFinding(client, tokens, maxTokens)] : [];
    return { outcome, findings: overBudget.concat(fateFindings(client, outcome.tools)) };
  });
  const found = [
    failureFindings(servers),
    emptinessFindings(servers),
    notes,
    ...judged.map(({ findings }) => findings),
  ].flat();
  const sorted = SEVERITIES.flatMap((severity) => found.filter((finding) => finding.severity === severity));
  const names = clients.map(({ name }) => name);
  const compared = baseline ? compareWithBaseline(sorted, underKeysOf(servers, baseline), names) : { findings: sorted };
  return {
    ok: !compared.findings.some(fails),
    ...compared,
    servers: weights,
    clients: judged.map(({ outcome }) => outcome),
  };
}

function lintClient(client: RuledClient, servers: readonly ListedServer[]): ClientLint {
  const { name, title, basis, api, ownTools } = client;
  const treated = client.treat(servers);
  const treatments = api ? applyVendorRules(api, treated, ownTools) : treated;
  const tools = judgeTreatments(treatments);
  return { client: name, title, basis, api: api ?? null, tools, costs: costsIn(client, servers, treatments, tools) };
}
