import { statSync } from "node:fs";
import type { ListKind } from "../connect/pages.ts";
import { isEqual } from "../match/match.ts";
import { fingerprintOf } from "../mock/answering/fingerprint.ts";
import { abbreviate } from "../mock/as-listed.ts";
import { holdsDoubtfulSecret } from "../secrets/in-data.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { JsonObject } from "../system/json.ts";
import { warn } from "../system/terminal/print.ts";
import { messageOf } from "../system/user-error.ts";
import type { EraListed } from "../toolset/listed-server.ts";
import { MODERN_PROTOCOL } from "../toolset/protocols.ts";
import { type About, addAbout, addExchanges, addListings, breaksSchema, type Exchange, NAMED_BY } from "./recording.ts";
import { readRecording, whileLocked, writeRecording } from "./recording-file.ts";
import type { UpstreamReply } from "./reply.ts";
import type { Routes } from "./routes.ts";
import { hideReply, scrubDefinition } from "./scrub.ts";

/** Keeps a mock config up to date with what passes through the front or a relay. Nothing here ever fails a call. */
export interface Recorder {
  listed(routes: Routes): Promise<void>;
  /** The instructions that the front gave a client. */
  instructed(text: string): Promise<void>;
  /** Definitions under the server's own names. `whole` is given if they are its entire list: that list, unrepaired. */
  listedOwn(list: ListKind, definitions: readonly JsonObject[], whole?: readonly JsonObject[]): Promise<void>;
  /** The one server's name and instructions, and the revision that it speaks. */
  opened(about: About, era: Omit<EraListed, "pages">): Promise<void>;
  /** Settles when the answer is in the file, unless that is large and was saved a moment ago. */
  answered(list: Exchange["list"], name: string, args: JsonObject, answer: UpstreamReply): Promise<void>;
  close(): Promise<void>;
}

/** A replay should not make up an answer that was never recorded. */
const DEFAULTS = { configVersion: 1, unmatched: "error" };
const ADVICE = "Record to another file.";
/** Up to this size the file is saved for every call. Past it, saving takes a tenth of our time at most. */
const SMALL_BYTES = 256 * 1024;

/** Throws `UserError` if the file cannot be written, or holds something that recording would damage. */
export async function openRecorder(path: string, secrets: Redactor): Promise<Recorder> {
  const exchanges = new Map<string, Exchange>();
  /** Everything that has been listed, also by a server that has since gone. */
  const listings = {
    tools: new Map<unknown, JsonObject>(),
    prompts: new Map<unknown, JsonObject>(),
    resources: new Map<unknown, JsonObject>(),
    resourceTemplates: new Map<unknown, JsonObject>(),
  };
  let recording: JsonObject = {};
  let server: { about: About; era: Omit<EraListed, "pages"> } | undefined;
  /** The server's own list of tools, if it had to be repaired. */
  let flawed: readonly JsonObject[] | undefined;
  let instructions: string | undefined;
  let wasFronted = false;
  let savedStamp = "";
  let restUntil = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let saving = Promise.resolve();
  let queued: Promise<void> | undefined;
  let complaint: string | undefined;

  /** Claude Desktop starts a server twice, so the file is read again, under a lock, whenever another hand has changed it. */
  function save(): Promise<void> {
    return whileLocked(path, async () => {
      const startedAt = performance.now();
      if (stampOf(path) !== savedStamp) recording = { ...DEFAULTS, ...(await readRecording(path, ADVICE)) };
      addListings(
        recording,
        Object.fromEntries(Object.entries(listings).map(([list, all]) => [list, [...all.values()]])),
        secrets,
      );
      addExchanges(recording, exchanges.values(), secrets);
      if (server) addAbout(recording, secrets.hideKnown(server.about));
      // A recording with a name is of one server, and keeps that server's own.
      else if (instructions && !recording.name) recording.instructions = secrets.hideKnown(instructions);
      if (server && flawed) recording.asListed ??= asListed(server.era, flawed);
      const bytes = await writeRecording(path, recording);
      savedStamp = stampOf(path);
      restUntil = bytes > SMALL_BYTES ? startedAt + 10 * (performance.now() - startedAt) : 0;
    });
  }

  /** So that `lint` and `probe` still see the flaws. A snapshot's own `asListed` knows both eras, and stays. */
  function asListed({ protocol, opening }: Omit<EraListed, "pages">, tools: readonly JsonObject[]): unknown {
    const scrubbed = (all: Iterable<JsonObject>): JsonObject[] =>
      [...all].map((tool) => scrubDefinition(tool, secrets));
    const era = { protocol, opening: secrets.hideKnown(opening), pages: [{ tools: scrubbed(tools) }] };
    const eras = protocol === MODERN_PROTOCOL ? { modern: era } : { handshake: era };
    return abbreviate(eras, scrubbed(listings.tools.values()), secrets.hideKnown(server?.about.instructions));
  }

  /** All that arrive during one save share the next. */
  function saveNow(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    queued ??= saving.then(async () => {
      queued = undefined;
      await save().catch((error: unknown) => {
        if (complaint !== messageOf(error))
          warn(`The recording is not saved, and will be tried again. ${messageOf(error)}`);
        complaint = messageOf(error);
        timer ??= setTimeout(saveNow, 5000).unref();
      });
    });
    saving = queued;
    return queued;
  }

  async function saveSoon(): Promise<void> {
    const rest = restUntil - performance.now();
    if (rest <= 0) await saveNow();
    else timer ??= setTimeout(saveNow, rest);
  }

  await save();
  return {
    listed({ tools, prompts, resources, resourceTemplates }) {
      if (!wasFronted && "asListed" in recording) {
        warn(
          `${path} is a snapshot, and gets its tools again as key___tool. --passthrough adds calls to its own tools.`,
        );
      }
      wasFronted = true;
      remember(
        listings.tools,
        tools.map(({ definition }) => definition),
        "name",
      );
      remember(listings.prompts, prompts, "name");
      remember(listings.resources, resources, "uri");
      remember(listings.resourceTemplates, resourceTemplates, "uriTemplate");
      return saveSoon();
    },
    instructed(text) {
      if (text === instructions) return saving;
      instructions = text;
      return saveSoon();
    },
    listedOwn(list, definitions, whole) {
      const known = listings[list];
      for (const definition of definitions) {
        if (whole) known.delete(definition[NAMED_BY[list]]);
        known.set(definition[NAMED_BY[list]], definition);
      }
      if (list === "tools" && whole) flawed = isEqual(whole, definitions) ? undefined : whole;
      return saveSoon();
    },
    opened(given, era) {
      const about = secrets.hideKnown(given);
      if (recording.name !== undefined && about.name && recording.name !== about.name) {
        warn(`${path} is a recording of ${recording.name}, and now gets the tools and name of ${about.name} too.`);
      }
      server = { about, era };
      return saveSoon();
    },
    answered(list, name, sent, given) {
      const args = secrets.hideArguments(sent);
      const answer = hideReply(given, secrets);
      const fingerprint = fingerprintOf(sent);
      const key = `${list} ${fingerprint} ${name}`;
      const exchange = exchanges.get(key) ?? {
        list,
        name,
        args,
        fingerprint,
        isDoubtful: holdsDoubtfulSecret(sent),
        answers: [],
      };
      exchanges.set(key, exchange);
      const definition = list === "tools" ? listings.tools.get(name) : undefined;
      exchange.isOffSchema ||= definition
        ? breaksSchema(definition, sent, secrets)
        : list === "prompts" && "error" in answer;
      const last = exchange.answers.at(-1);
      // A repeat is kept by reference, for the turn that it takes if the answer changes later.
      const isRepeat = last !== undefined && isEqual(last, answer);
      exchange.answers.push(isRepeat ? last : answer);
      return isRepeat ? saving : saveSoon();
    },
    async close() {
      await (timer ? saveNow() : saving);
      clearTimeout(timer);
    },
  };
}

/** Adds a listing to what is known. The order is the listing's, whichever server was first to start. */
function remember(known: Map<unknown, JsonObject>, listing: readonly JsonObject[], key: string): void {
  const hasNews = listing.some((definition) => !known.has(definition[key]));
  for (const definition of listing) {
    if (hasNews) known.delete(definition[key]);
    known.set(definition[key], definition);
  }
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}
