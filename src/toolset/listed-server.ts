import { isObject, type JsonObject } from "../system/json.ts";

/** What a server said in one era, exactly as it sent it. */
export interface EraListed {
  /** The newest revision of that era that it accepts. */
  protocol: string;
  /** Its result for `initialize` or `server/discover`, with `capabilities` and `instructions`. */
  opening: JsonObject;
  /** Each result of `tools/list`, in order. */
  pages: readonly JsonObject[];
}

export interface Eras {
  handshake?: EraListed;
  modern?: EraListed;
  /** The names of the tools that it lists only to a client that declares this. */
  needs?: Partial<Record<Capability, string[]>>;
}

/** What the real clients declare that may change a listing. */
export const CAPABILITIES = ["roots", "elicitation"] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** The key of a server that has none of its own. Clients put it in front of its tools' names. */
export const DEFAULT_KEY = "probe";

/** A server as a client would meet it, flaws and all. Nothing in it has been repaired, renamed or repaged. */
export interface ListedServer extends Eras {
  /** Its key in a client's config. */
  key: string;
  /** Reports call its tools `prefix___tool`, when it is one of an upstream file's servers. */
  prefix?: string;
  /** Why it could not be listed. It then has neither era. */
  failure?: string;
}

/** A definition as it was sent. Any field may be missing or of the wrong type. */
export interface ListedTool {
  server: ListedServer;
  /** Its `name`, or else a stand-in that gives its place in the listing. */
  name: string;
  definition: JsonObject;
  /** Counted from 0. */
  page: number;
}

/** The era that a client meets: 2026-07-28 if both sides speak it. Nothing if they share none. */
export function eraMet(server: ListedServer, speaksModern: boolean): EraListed | undefined {
  return (speaksModern && server.modern) || server.handshake;
}

/** The tools of the era that a client meets or, if there is none, of the era that the server has. */
export function listedTools(server: ListedServer, speaksModern: boolean): ListedTool[] {
  const { pages = [] } = eraMet(server, speaksModern) ?? server.modern ?? {};
  return pages.flatMap(({ tools }, page) =>
    (Array.isArray(tools) ? tools : []).map((sent: unknown, at): ListedTool => {
      const definition = isObject(sent) ? sent : {};
      const name = typeof definition.name === "string" ? definition.name : `(tool ${at + 1} of page ${page + 1})`;
      return { server, name, definition, page };
    }),
  );
}

/** A server as it lists to a client that declares these. A client of which that is not known gets every tool. */
export function offeredTo(server: ListedServer, declares: readonly Capability[] = CAPABILITIES): ListedServer {
  const withheld = new Set<unknown>(
    CAPABILITIES.flatMap((each) => (declares.includes(each) ? [] : (server.needs?.[each] ?? []))),
  );
  return withheld.size === 0 ? server : withOnly((name) => !withheld.has(name), server);
}

/** A server without the tools that a filter, if there is one, keeps out. */
export function withOnly(offers: ((tool: string) => boolean) | undefined, server: ListedServer): ListedServer {
  if (!offers) return server;
  const isOffered = (tool: unknown): boolean => !isObject(tool) || typeof tool.name !== "string" || offers(tool.name);
  const offered = (era: EraListed | undefined): EraListed | undefined =>
    era && {
      ...era,
      pages: era.pages.map((page) =>
        Array.isArray(page.tools) ? { ...page, tools: page.tools.filter(isOffered) } : page,
      ),
    };
  return { ...server, handshake: offered(server.handshake), modern: offered(server.modern) };
}
