import type { MemorySink } from "../../events/memory.ts";
import type { FaultHost } from "../faults/inject.ts";

export interface AuthOptions {
  kind: "bearer" | "oauth";
  /** A token that is always accepted. */
  token?: string;
  tokenTtlS: number;
  scopes: readonly string[];
  /** Replicas that share it accept each other's tokens. */
  signingKey?: string;
}

/** What the control routes act on. */
export interface Control {
  token?: string;
  /** Real servers stand behind a sign-in, which the routes must not be a way around. */
  isGuarded?: boolean;
  events: MemorySink;
  reset(): void;
  /** Serves the config in this text from now on. Throws `UserError` if it is wrong. */
  replace(text: string): Promise<void>;
}

export interface HttpOptions extends FaultHost {
  port: number;
  host: string;
  allowedHosts: readonly string[];
  stateless: boolean;
  sessionTtlS: number;
  maxSessions: number;
  /** Answers as an AgentCore Gateway does: lenient about headers, in plain JSON, with its refusals. */
  agentcore: boolean;
  auth?: AuthOptions;
  control: Control;
}
