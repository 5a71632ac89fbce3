/** Our own search, with the endpoint that the settings name, if any. */
import { searchTools, type ToolRanking } from "../../modes/tool-index.ts";
import { endpointFor } from "../../rig/endpoint-for.ts";
import type { Settings } from "../../rig/settings.ts";
import type { About, Findings } from "../../search/evaluation/report.ts";
import { DEPTH, OUR_SEARCH } from "../../search/evaluation/scores.ts";
import { onInterrupt } from "../../system/process/exit.ts";
import { showProgress, warn } from "../../system/terminal/print.ts";
import { count } from "../../system/words.ts";
import type { Tool } from "../../toolset/types.ts";

const WAIT_MS = 30_000;

/** As a server's search tool would answer. */
export async function searchOurs(
  tools: readonly Tool[],
  query: string,
  settings: Settings,
): Promise<Omit<ToolRanking, "rankedBy"> & About> {
  const endpoint = await endpointFor(settings, { warn, waitMs: WAIT_MS });
  const { rankedBy, ...ranking } = await (endpoint?.search ?? searchTools)(tools, query, settings.topK).finally(
    endpoint?.close,
  );
  return { ...ranking, ...about(settings, rankedBy) };
}

export async function askOurs(
  tools: readonly Tool[],
  queries: readonly string[],
  settings: Settings,
): Promise<Findings> {
  const endpoint = await endpointFor(settings, { warn, waitMs: WAIT_MS });
  const forget = onInterrupt(async () => endpoint?.close());
  try {
    const rankings = endpoint
      ? await endpoint.searchAll(tools, queries, DEPTH, (what, done, total) =>
          showProgress(`Embedding ${count(done)} of ${count(total)} ${what}…`),
        )
      : await builtIn(tools, queries);
    const found = rankings.map(({ hits }) => hits.map(({ tool }) => tool.definition.name));
    return { ...about(settings, endpoint && "endpoint"), found };
  } finally {
    forget();
    endpoint?.close();
    showProgress();
  }
}

async function builtIn(tools: readonly Tool[], queries: readonly string[]): Promise<ToolRanking[]> {
  const rankings: ToolRanking[] = [];
  for (const query of queries) {
    showProgress(`Searching ${count(rankings.length + 1)} of ${count(queries.length)}…`);
    rankings.push(await searchTools(tools, query, DEPTH));
  }
  return rankings;
}

function about({ embeddingsModel }: Settings, ranked_by: About["ranked_by"]): About {
  return { search: OUR_SEARCH, model: ranked_by === "endpoint" ? embeddingsModel : undefined, ranked_by };
}
