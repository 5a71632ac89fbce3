/** Where we do a step ourselves that the SDK also knows, the SDK is the oracle. */
import { expect, test } from "bun:test";
import { InMemoryTransport, parseJSONRPCMessage, Server } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { eraListing } from "../../src/server/era-listing.ts";
import { checkEnvelope, Refusal } from "../../src/server/rpc/envelope.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });

test(
  "an envelope is accepted exactly when the SDK would take it",
  async () => {
    const junk = fc.constantFrom(null, 1, 1.5, "a", [], {}, true);
    const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 6 }, junk);
    const _meta = mostly(some({ progressToken: junk, "io.modelcontextprotocol/related-task": junk }));
    const common = { jsonrpc: mostly(fc.constant("2.0")), id: mostly(fc.constantFrom(1, "a")) };
    const parts = { method: mostly(fc.constant("ping")), params: mostly(some({ _meta })) };
    const replies = { result: mostly(some({ _meta })), error: mostly(some({ code: junk, message: junk })) };
    const message = fc.oneof(
      some({ ...common, ...parts }),
      some({ ...common, ...replies }),
      some({ ...common, ...parts, ...replies }),
    );
    const sdkTakes = (value) => {
      try {
        return Boolean(parseJSONRPCMessage(value));
      } catch {
        return false;
      }
    };
    await fuzz(
      fc.property(message, (value) => expect(!(checkEnvelope(value) instanceof Refusal)).toBe(sdkTakes(value))),
      3000,
    );
  },
  FUZZ_TIMEOUT,
);

test(
  "an output schema that is no object is wrapped for the handshake era as the SDK wraps it",
  async () => {
    let tools = [];
    const server = new Server({ name: "oracle", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await server.connect(theirs);
    const listed = () =>
      new Promise((resolve) => {
        ours.onmessage = ({ result }) => resolve(result.tools);
        ours.send({ jsonrpc: "2.0", id: 1, method: "tools/list" });
      });
    const reference = fc.constantFrom("#", "#/$defs/a", "#anchor", "other.json#/a");
    const { schema } = fc.letrec((tie) => {
      const inner = fc.oneof({ maxDepth: 2 }, fc.boolean(), tie("schema"));
      const named = some({ a: inner, const: inner, $ref: inner });
      const simple = { type: fc.constantFrom("array", "object"), $id: fc.constantFrom("#a", "urn:a"), $ref: reference };
      return {
        schema: some({
          ...simple,
          items: inner,
          default: inner,
          $defs: named,
          anyOf: fc.array(inner, { maxLength: 2 }),
        }),
      };
    });
    await fuzz(
      fc.asyncProperty(schema, async (outputSchema) => {
        tools = [{ name: "a", inputSchema: { type: "object" }, outputSchema }];
        const { definitions } = eraListing([{ definition: tools[0] }], false);
        expect(JSON.stringify(definitions)).toBe(JSON.stringify(await listed()));
      }),
    );
  },
  FUZZ_TIMEOUT,
);
