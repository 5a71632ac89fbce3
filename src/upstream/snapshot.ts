import { type Connected, connect } from "../connect/connect.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import { fingerprintOf } from "../mock/answering/fingerprint.ts";
import { abbreviate } from "../mock/as-listed.ts";
import { commandSecrets as secrets } from "../secrets/command.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import type { JsonObject } from "../system/json.ts";
import { limitText } from "../system/limits.ts";
import { RpcError } from "../toolset/errors.ts";
import { listAsItIs } from "./list-as-it-is.ts";
import { fetchListings, LIST_KINDS, type Listings, NO_LISTINGS } from "./listings.ts";
import { dropNullsFromResult } from "./nulls.ts";
import { addAbout, addExchanges, addListings, type Exchange } from "./recording.ts";
import { errorReply, withoutEnvelope } from "./reply.ts";
import { hideReply, scrubDefinition } from "./scrub.ts";

export interface SnapshotOptions {
  timeoutMs: number;
  /** Whether to read each resource, and get each prompt that needs no argument. */
  contents: boolean;
  /** Hears of whatever could not be saved. */
  note(loss: string): void;
}

/** What was saved. */
export interface Snapshot {
  server: string | null;
  protocol: string;
  tools: number;
  resources: number;
  resource_templates: number;
  prompts: number;
}

/** Beyond this a recording is no longer a file that anyone reads, and it nears the limit of a config. */
const MOST_CONTENT_BYTES = 64 * 1024 * 1024;
const READS_AT_ONCE = 4;

/** Fetches what a server offers, to add to a mock config. It calls no tool. Throws `ConnectError` if the tools cannot be listed. */
export async function takeSnapshot(
  entry: ServerEntry,
  options: SnapshotOptions,
): Promise<Snapshot & { addTo(recording: JsonObject): void }> {
  const { eras, loss } = await listAsItIs(entry, options).then(
    (eras) => ({ eras, loss: undefined }),
    (error: unknown) => {
      if (error instanceof ConnectError && error.kind === "refused") return { eras: undefined, loss: error.reason };
      throw error;
    },
  );
  const mended = new Set<string>();
  const onMended = (flaw: string): void => {
    if (!mended.has(flaw))
      options.note(`A client on the TypeScript SDK refuses this server, though it will take the recording. ${flaw}`);
    mended.add(flaw);
  };
  const client = await connect(entry, { sdk: "v2", prefer: "handshake", timeoutMs: options.timeoutMs, onMended });
  try {
    const listings = { ...NO_LISTINGS, ...(await fetchListings(client, LIST_KINDS, options.note)) };
    const exchanges = options.contents ? await readContents(client, listings, options.note) : [];
    if (loss) options.note(`Its listing is saved only as repaired, so probe and lint will not see its flaws. ${loss}`);
    const { server, instructions, protocol } = client;
    const about = secrets.hideKnown({ name: server?.name, version: server?.version, instructions });
    return {
      addTo(recording) {
        addAbout(recording, about);
        addListings(recording, listings, secrets, { dropOthers: true });
        addExchanges(recording, exchanges, secrets);
        if (eras)
          recording.asListed = abbreviate(
            eras,
            listings.tools.map((tool) => scrubDefinition(tool, secrets)),
            about.instructions,
          );
        else delete recording.asListed;
      },
      server: about.name || null,
      protocol,
      tools: listings.tools.length,
      resources: listings.resources.length,
      resource_templates: listings.resourceTemplates.length,
      prompts: listings.prompts.length,
    };
  } finally {
    await client.close();
  }
}

async function readContents(client: Connected, listings: Listings, note: SnapshotOptions["note"]): Promise<Exchange[]> {
  const needsNoArgument = listings.prompts.filter((prompt) => !prompt.arguments?.some(({ required }) => required));
  const fingerprint = fingerprintOf({});
  const unasked = (list: Exchange["list"], name: string): Exchange => ({
    list,
    name,
    args: {},
    fingerprint,
    answers: [],
  });
  const exchanges = [
    ...needsNoArgument.map(({ name }): Exchange => unasked("prompts", name)),
    ...listings.resources.map(({ uri }): Exchange => unasked("resources", uri)),
  ];
  let bytes = 0;
  let stoppedBecause: string | undefined;

  async function read({ list, name, answers }: Exchange): Promise<void> {
    try {
      const request =
        list === "prompts" ? client.request("prompts/get", { name }) : client.request("resources/read", { uri: name });
      const { value: result } = dropNullsFromResult(withoutEnvelope(await request), false);
      answers.push(hideReply({ result }, secrets));
      bytes += JSON.stringify(result).length;
      if (bytes > MOST_CONTENT_BYTES) stoppedBecause ??= `They are over the limit of ${limitText(MOST_CONTENT_BYTES)}.`;
    } catch (error) {
      if (error instanceof RpcError) answers.push(hideReply(errorReply(error), secrets));
      else if (!(error instanceof ConnectError)) throw error;
      else if (error.kind === "refused") note(`${name} is saved without its contents. ${error.reason}`);
      else stoppedBecause ??= error.reason;
    }
  }

  await mapConcurrently(exchanges, READS_AT_ONCE, async (exchange) => stoppedBecause || read(exchange));
  const answered = exchanges.filter(({ answers }) => answers.length > 0);
  if (stoppedBecause) note(`Only ${answered.length} of ${exchanges.length} contents are saved. ${stoppedBecause}`);
  return answered;
}
