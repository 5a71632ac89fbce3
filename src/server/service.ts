import type { EventLog } from "../events/writer.ts";
import type { Unsubscribe } from "../toolset/carrier.ts";
import type { Fault } from "../toolset/fault.ts";
import type { Source, Tool, Toolset } from "../toolset/types.ts";
import type { OpenCalls } from "./carry/open-calls.ts";
import type { CursorLoops } from "./faults/cursor-loop.ts";
import type { FaultPicker, Tally } from "./faults/picker.ts";

/** What a transport serves: a source already wrapped in its mode, and the settings that shape the wire. */
export interface Service {
  readonly name: string;
  /** It is replaced when a control route brings a new config. */
  source: Source;
  /** Infinite when lists are not paged. */
  readonly pageSize: number;
  /** The revisions on offer, newest first. */
  readonly protocols: readonly string[];
  /** Those of them that open with `initialize`. */
  readonly handshakeProtocols: readonly string[];
  readonly log: EventLog;
  readonly searchTool: string;
  /** Signs the state that a call carries between the rounds in which it asks the client. Replicas must share it. */
  readonly stateKey?: string;
  /** Whether it has an OAuth sign-in, and so tokens that a fault can expire. */
  readonly issuesTokens?: boolean;
  /** The counts of the faults that run across clients. */
  readonly tallies: Map<Fault, Tally>;
  /** Counts the HTTP faults on an `initialize` that opens a session, so that a client's retry is the second request. */
  pickOnOpening?: FaultPicker;
  /** The clients connected now. */
  readonly sessions: Set<{ reset(): void }>;
}

/** What the server remembers of one client. */
export interface ClientState {
  readonly service: Service;
  toolset: Toolset;
  /** The latest listings that walks began on, newest first. A walk finishes on its own, so it repeats or skips no tool. */
  walked: readonly (readonly Tool[])[];
  /** The URIs that a handshake client has subscribed to, each with what ends that at a real server. */
  readonly subscriptions: Map<string, Promise<Unsubscribe | undefined>>;
  readonly openCalls: OpenCalls;
  faults?: FaultState;
}

/** How far one client's faults have counted. */
export interface FaultState {
  pickHttp: FaultPicker;
  pickOnOpening: FaultPicker;
  pickWire: FaultPicker;
  loops: CursorLoops;
}

/** A server that is running, over any transport. */
export interface Serving {
  /** Gives the reason, when there is nobody left to serve. */
  readonly ended: Promise<string>;
  /** Stops now. Calls in flight are cancelled, and their number is returned. */
  close(): Promise<number>;
}
