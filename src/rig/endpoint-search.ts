/** The search that `--embeddings-url` asks for. */
import { join } from "node:path";
import { proxiedFetch } from "../connect/proxied-fetch.ts";
import {
  asTools,
  loadRanker,
  searchTools,
  type ToolRanking,
  type ToolSearch,
  toSearchDocument,
} from "../modes/tool-index.ts";
import { type Endpoint, EndpointError, embeddingsUrl } from "../search/embeddings/endpoint.ts";
import {
  type Corpus,
  describeFailure,
  embeddedText,
  type Progress,
  semanticSearch,
} from "../search/embeddings/semantic-search.ts";
import { commandSecrets } from "../secrets/command.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { stateFolder } from "../system/self.ts";
import { toMs } from "../system/time.ts";
import { UserError } from "../system/user-error.ts";
import { perListing } from "../toolset/listing.ts";
import type { Tool } from "../toolset/types.ts";
import { type Chosen, EMBEDDINGS_KEY, token } from "./setting-table.ts";

export interface EndpointSearch {
  /** Falls back on the built-in ranking, and says which it gave. */
  search: ToolSearch;
  /** For scoring: throws a `UserError` where `search` would fall back. */
  searchAll(
    tools: readonly Tool[],
    queries: readonly string[],
    topK: number,
    onProgress: Progress,
  ): Promise<ToolRanking[]>;
  close(): void;
}

export interface Surroundings {
  warn(message: string): void;
  /** Unless `--embeddings-timeout` is given. */
  waitMs: number;
  variables?: NodeJS.ProcessEnv;
  secrets?: Redactor;
}

const BATCH_MS = 120_000;

const corpusOf = perListing(
  async (tools): Promise<Corpus> => ({
    ranker: await loadRanker(tools),
    texts: tools.map((tool) => embeddedText(toSearchDocument(tool))),
  }),
);

export function openEndpointSearch(url: string, settings: Chosen, surroundings: Surroundings): EndpointSearch {
  const { warn, variables = process.env, secrets = commandSecrets } = surroundings;
  const key = variables[EMBEDDINGS_KEY]?.trim() || undefined;
  if (key !== undefined && token.parse(key) === undefined)
    throw new UserError(`${EMBEDDINGS_KEY} cannot be that. Use the key alone: ${token.allowed}.`);
  if (key !== undefined) secrets.keep(key);
  const endpoint: Endpoint = {
    url: embeddingsUrl(url),
    model: settings.embeddingsModel,
    key,
    fetch: proxiedFetch,
    secrets,
  };
  const { embeddingsTimeout, embeddingsWait = surroundings.waitMs } = settings;
  const waitMs = embeddingsTimeout === undefined ? embeddingsWait : toMs(embeddingsTimeout);
  const cacheRoot = join(stateFolder(), "embeddings");
  const semantic = semanticSearch({ endpoint, cacheRoot, waitMs, batchMs: Math.max(BATCH_MS, waitMs), warn });
  return {
    close: semantic.close,
    async search(tools, query, topK) {
      const ranking = await semantic.rank(await corpusOf(tools), query, topK);
      if (ranking) return { ...asTools(tools, ranking), rankedBy: "endpoint" };
      return { ...(await searchTools(tools, query, topK)), rankedBy: "built-in" };
    },
    async searchAll(tools, queries, topK, onProgress) {
      try {
        const rankings = await semantic.rankAll(await corpusOf(tools), queries, topK, onProgress);
        return rankings.map((ranking) => asTools(tools, ranking));
      } catch (error) {
        if (!(error instanceof EndpointError)) throw error;
        throw new UserError(`${describeFailure(endpoint, error)} Nothing was scored.`);
      }
    },
  };
}
