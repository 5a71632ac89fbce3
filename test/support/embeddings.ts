/** A small OpenAI-compatible embeddings endpoint, whose meanings no built-in table could know. */
import { hashOf } from "../../src/system/random.ts";

const SYNONYMS = { zorp: "mow", quux: "paint" };

/** Each word counts in one dimension. `seed` makes it another model. */
export function vectorOf(text, { dimensions = 512, seed = "" } = {}) {
  const vector = Array(dimensions).fill(0);
  for (const word of text.toLowerCase().match(/\p{L}{3,}/gu) ?? [])
    vector[hashOf(seed + (SYNONYMS[word] ?? word)) % dimensions]++;
  return vector;
}

/**
 * Use it with `using`. Set `model` or `before` at any time: what `before(input)` resolves to, if anything, is the answer.
 * `texts()` gives all that it was sent.
 */
export function embeddingsEndpoint(before, port = 0) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    idleTimeout: 0,
    async fetch(http) {
      const body = await http.json();
      requests.push({ ...body, path: new URL(http.url).pathname, key: http.headers.get("authorization") });
      const instead = await endpoint.before?.(body.input);
      const data = body.input.map((text, index) => ({ index, embedding: vectorOf(text, endpoint.model) }));
      return instead || Response.json({ data: data.reverse() });
    },
  });
  const url = `${server.url.origin}/v1`;
  const endpoint = {
    url,
    before,
    model: {},
    requests,
    flags: ["--embeddings-url", url, "--embeddings-model", "tiny"],
    texts: () => requests.flatMap(({ input }) => input),
    [Symbol.dispose]: () => void server.stop(true),
  };
  return endpoint;
}
