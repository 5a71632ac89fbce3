import type { Emit } from "../../events/schema.ts";
import type { Service } from "../service.ts";
import type { Body } from "./body.ts";
import type { HttpOptions } from "./options.ts";
import { refuse } from "./responses.ts";
import type { Remembered, SessionTable } from "./session-table.ts";

/** A request that has passed the guards, with its body read. */
export interface Inbound {
  request: Request;
  body?: Body;
  /** Who signed in, if anyone had to. */
  user?: string;
  /** Ends the life of the request's access token, and gives the 401 that says so. */
  expireToken?(): Response;
  /** For logging a refusal: whose event it is, and whether the log already says what happened. */
  trace: { emit: Emit; explained: boolean };
}

/** A client with a session, over Streamable HTTP or HTTP+SSE. */
export interface HttpClient extends Remembered {
  readonly transport: "streamable" | "sse";
  readonly user: string | undefined;
  readonly emit: Emit;
  handle(inbound: Inbound): Response | Promise<Response>;
}

/** What the endpoints of one server share. */
export interface Site {
  readonly service: Service;
  readonly options: HttpOptions;
  readonly sessions: SessionTable<HttpClient>;
  /** A new `conn` for the event log. It is not the session id, which would let a reader of the log use the session. */
  nextConn(): string;
}

export function tooManySessions({ maxSessions }: HttpOptions): Response {
  return refuse(503, `All ${maxSessions} sessions are in use (--max-sessions).`, { "retry-after": "1" });
}
