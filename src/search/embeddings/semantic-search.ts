/** Search with an embeddings endpoint, and what happens when the endpoint fails. */
import { within } from "../../system/time.ts";
import { count } from "../../system/words.ts";
import type { SearchDocument } from "../document.ts";
import { nameWords } from "../name-words.ts";
import type { Ranker, Ranking } from "../ranker.ts";
import { cacheFolder } from "./cache.ts";
import { BATCH, checkModel, type Endpoint, EndpointError, embed, type Patience } from "./endpoint.ts";
import { fuse, type Meanings } from "./fusion.ts";
import { UNRELATED } from "./unrelated.ts";
import { openVectorStore, type VectorStore } from "./vector-store.ts";

/** What is searched. The same object stands for the same documents. */
export interface Corpus {
  ranker: Ranker;
  texts: readonly string[];
}

export interface SemanticSearch {
  /** Nothing, after a warning, if the endpoint cannot rank this query in time. */
  rank(corpus: Corpus, query: string, most: number): Promise<Ranking | undefined>;
  /** Waits for as long as it takes, and throws an `EndpointError` rather than rank in another way. */
  rankAll(corpus: Corpus, queries: readonly string[], most: number, onProgress: Progress): Promise<Ranking[]>;
  close(): void;
}

export type Progress = (what: "tools" | "queries", done: number, total: number) => void;

export interface SemanticOptions {
  endpoint: Endpoint;
  cacheRoot: string;
  /** How long a search waits for the documents' vectors, and then for its query's. */
  waitMs: number;
  /** For a request that no search is waiting on. */
  batchMs: number;
  warn(message: string): void;
}

interface Embedding {
  done: Promise<{ store: VectorStore } & Omit<Meanings, "query">>;
  startedAt: number;
  /** Absent until the endpoint has answered once. */
  missing?: number;
}

/** After a failure, searches leave the endpoint alone for this long, or for as long as it asks. */
const REST_MS = 30_000;
const LONGEST_REST_MS = 600_000;
const RETRIES = 4;
/** A fault that returns after a recovery is told again, but an endpoint that comes and goes does not fill the log. */
const QUIET_MS = 600_000;

/** What the model is given of a tool. Its parameters are left to BM25F, since they blur the meaning. */
export function embeddedText({ name, description, details: [titles = []] }: SearchDocument): string {
  return `${nameWords(name)}: ${description}${titles.length > 0 ? ` (${titles.join(", ")})` : ""}`;
}

export function describeFailure({ url }: Endpoint, { message }: EndpointError): string {
  // The query string may hold a signature.
  return `The embeddings endpoint ${url.origin}${url.pathname} ${message}.`;
}

export function semanticSearch({ endpoint, cacheRoot, waitMs, batchMs, warn }: SemanticOptions): SemanticSearch {
  const closing = new AbortController();
  const patient: Patience = { timeoutMs: batchMs, retries: RETRIES, signal: closing.signal };
  const warnedAt = new Map<string, number>();
  let opening: Promise<VectorStore> | undefined;
  let opened: VectorStore | undefined;
  let embeddings = new WeakMap<Corpus, Embedding>();
  let restUntil = 0;

  function warnOnce(about: string, message: string): void {
    if (warnedAt.has(about) || closing.signal.aborted) return;
    warn(message);
    warnedAt.set(about, Date.now());
  }

  async function openStore(first: Patience): Promise<VectorStore> {
    const { mark } = await embed(endpoint, "query", [], first);
    const folder = cacheFolder(cacheRoot, endpoint.url, endpoint.model);
    opened = openVectorStore(mark, { endpoint, folder, patience: patient, warn: warnOnce });
    return opened;
  }

  async function embedAll(
    texts: readonly string[],
    first: Patience,
    onProgress: (missing: number) => void,
  ): Embedding["done"] {
    opening ??= openStore(first);
    const store = await opening;
    onProgress(texts.length);
    const vectors = await store.vectorsOf([...UNRELATED, ...texts], (missing) =>
      onProgress(Math.min(missing, texts.length)),
    );
    return { store, unrelated: vectors.slice(0, UNRELATED.length), documents: vectors.slice(UNRELATED.length) };
  }

  /** Goes on after the search that began it has given up waiting. */
  function embeddingOf(corpus: Corpus): Embedding {
    const running = embeddings.get(corpus);
    if (running) return running;
    const embedding: Embedding = {
      startedAt: performance.now(),
      // The first request is not repeated, so that a refusal is told at once.
      done: embedAll(corpus.texts, { ...patient, retries: 0 }, (missing) => {
        embedding.missing = missing;
      }),
    };
    embedding.done.catch((error: unknown) => {
      embeddings.delete(corpus);
      if (!opened) opening = undefined;
      if (error instanceof EndpointError) fail(error);
    });
    embeddings.set(corpus, embedding);
    return embedding;
  }

  function fail(error: EndpointError): void {
    warnOnce(error.kind, `${describeFailure(endpoint, error)} Search uses the built-in ranking meanwhile.`);
    if (error.kind !== "changed") restUntil = performance.now() + Math.min(error.retryMs ?? REST_MS, LONGEST_REST_MS);
    else [opening, opened, embeddings] = [undefined, undefined, new WeakMap()];
  }

  async function rank(corpus: Corpus, query: string, most: number): Promise<Ranking | undefined> {
    const embedding = embeddingOf(corpus);
    const ready = await within(Math.max(0, embedding.startedAt + waitMs - performance.now()), embedding.done);
    if (!ready) {
      const { missing } = embedding;
      const { length } = corpus.texts;
      const state =
        missing === undefined
          ? `did not answer within ${waitMs / 1000} s`
          : `has embedded ${count(length - missing)} of ${count(length)} tools within ${waitMs / 1000} s`;
      const failure = describeFailure(endpoint, new EndpointError("slow", state));
      warnOnce(
        "slow",
        `${failure} Search uses the built-in ranking meanwhile; --embeddings-timeout sets how long it waits.`,
      );
      return undefined;
    }
    const { mark, vectors } = await embed(endpoint, "query", [query], { ...patient, timeoutMs: waitMs, retries: 0 });
    checkModel(ready.store.mark, mark);
    for (const [about, at] of warnedAt) if (Date.now() - at > QUIET_MS) warnedAt.delete(about);
    return vectors[0] && fuse(corpus.ranker, query, { ...ready, query: vectors[0] }, most);
  }

  return {
    async rank(corpus, query, most) {
      if (query.trim() === "") return { hits: [], weak: true };
      if (performance.now() < restUntil) return undefined;
      try {
        return await rank(corpus, query, most);
      } catch (error) {
        if (error instanceof EndpointError) fail(error);
        else if (!closing.signal.aborted) throw error;
        return undefined;
      }
    },
    async rankAll({ ranker, texts }, queries, most, onProgress) {
      const first = { ...patient, timeoutMs: waitMs };
      const ready = await embedAll(texts, first, (missing) =>
        onProgress("tools", texts.length - missing, texts.length),
      );
      const rankings: Ranking[] = [];
      for (let from = 0; from < queries.length; from += BATCH) {
        onProgress("queries", from, queries.length);
        const batch = queries.slice(from, from + BATCH);
        const { mark, vectors } = await embed(endpoint, "query", batch, patient);
        checkModel(ready.store.mark, mark);
        for (const [at, query] of vectors.entries()) {
          const text = batch[at] ?? "";
          rankings.push(text.trim() === "" ? { hits: [], weak: true } : fuse(ranker, text, { ...ready, query }, most));
        }
      }
      return rankings;
    },
    close() {
      opened?.save();
      closing.abort();
    },
  };
}
