import { mapConcurrently } from "../../system/concurrency.ts";
import { reasonOf } from "../../system/user-error.ts";
import { readCache, writeCache } from "./cache.ts";
import { BATCH, changeOfModel, checkModel, type Endpoint, embed, type Patience } from "./endpoint.ts";
import type { Vector } from "./vector.ts";

/** The vectors of texts that are searched again and again, all from the model that the endpoint had at first. */
export interface VectorStore {
  readonly mark: Vector;
  /** From memory, else from the disk, else from the endpoint. `onProgress` is told how many are still to come. */
  vectorsOf(texts: readonly string[], onProgress: (missing: number) => void): Promise<Vector[]>;
  /** Writes what has not been written yet. */
  save(): void;
}

export interface StoreOptions {
  endpoint: Endpoint;
  folder: string;
  patience: Patience;
  /** `about` is the same for two warnings of one kind. */
  warn(about: string, message: string): void;
}

const REQUESTS_AT_ONCE = 2;
/** A killed process loses no more work than this. */
const SAVE_EVERY_MS = 2000;

export function openVectorStore(mark: Vector, { endpoint, folder, patience, warn }: StoreOptions): VectorStore {
  const known = new Map<string, Vector>();
  const unsaved: [string, Vector][] = [];
  let savedAt = performance.now();
  let turn: Promise<unknown> = Promise.resolve();

  function save(): void {
    savedAt = performance.now();
    try {
      if (unsaved.length > 0) writeCache(folder, mark, unsaved.splice(0));
    } catch (error) {
      warn(
        "cache",
        `Cannot keep the tools' embeddings in ${folder}: ${reasonOf(error)}. Each start asks for them again.`,
      );
    }
  }

  async function fill(texts: readonly string[], onProgress: (missing: number) => void): Promise<Vector[]> {
    const lacking = (): string[] => [...new Set(texts)].filter((text) => !known.has(text));
    if (lacking().length > 0) {
      const { vectors, otherMark } = await readCache(folder, mark, lacking());
      for (const [text, vector] of vectors) known.set(text, vector);
      if (otherMark)
        warn("changed", `The embeddings endpoint ${changeOfModel(otherMark, mark)}, so the tools are embedded again.`);
    }
    const missing = lacking();
    const batches = Array.from({ length: Math.ceil(missing.length / BATCH) }, (_, at) =>
      missing.slice(at * BATCH, (at + 1) * BATCH),
    );
    let left = missing.length;
    let hasFailed = false;
    async function fetchBatch(batch: readonly string[]): Promise<void> {
      onProgress(left);
      const embedded = await embed(endpoint, "document", batch, patience);
      checkModel(mark, embedded.mark);
      for (const [at, vector] of embedded.vectors.entries()) {
        known.set(batch[at] ?? "", vector);
        unsaved.push([batch[at] ?? "", vector]);
      }
      left -= batch.length;
      if (performance.now() - savedAt > SAVE_EVERY_MS) save();
    }
    try {
      await mapConcurrently(batches, REQUESTS_AT_ONCE, async (batch) => hasFailed || fetchBatch(batch));
    } catch (error) {
      hasFailed = true;
      throw error;
    } finally {
      save();
    }
    return texts.flatMap((text) => known.get(text) ?? []);
  }

  return {
    mark,
    save,
    vectorsOf(texts, onProgress) {
      // Listings take turns, so a tool that two of them share is embedded once.
      const vectors = turn.then(() => fill(texts, onProgress));
      turn = vectors.catch(() => {});
      return vectors;
    },
  };
}
