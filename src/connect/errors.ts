import { hideSecrets } from "../secrets/command.ts";
import { isObject, quotedJson } from "../system/json.ts";
import { codeOf, messageOf, UserError } from "../system/user-error.ts";
import { clip } from "../system/words.ts";
import { isRpcErrorObject } from "./message.ts";
import { proxyVariables } from "./proxied-fetch.ts";
import { explainSchemaDump, WrongAnswer } from "./wrong-answers.ts";

const STDERR_LINES = 10;

/** A server could not be started or reached, went away, kept silent or broke the protocol. */
export class ConnectError extends UserError {
  override name = "ConnectError";
  /** One sentence, without the stderr. */
  readonly reason: string;
  /** The end of the child's stderr; empty over HTTP. */
  readonly stderr: string;
  /** `unreachable` also covers a lost HTTP session; `refused` is any other HTTP status or an unusable reply. */
  readonly kind: "start" | "ended" | "timeout" | "unreachable" | "refused";
  /** The HTTP status, when one was the cause. */
  readonly status: number | undefined;

  constructor(kind: ConnectError["kind"], reason: string, stderr = "", cause?: unknown) {
    // Before any cutting, which would leave a secret unrecognised.
    const lines = hideSecrets(stderr)
      .split(/\r?\n/)
      .filter((line) => line.trim() !== "");
    const shown = lines.slice(-STDERR_LINES).map((line) => `  ${clip(line, 400)}`);
    super([hideSecrets(reason) + (shown.length > 0 ? " Its stderr ends:" : ""), ...shown].join("\n"), { cause });
    this.kind = kind;
    this.reason = hideSecrets(reason);
    this.stderr = stderr;
    this.status = httpFailureIn(cause)?.status;
  }
}

/** What a transport or an SDK threw, said plainly. `during` is the method, or `the handshake`. */
export function explainFailure(
  error: unknown,
  during: string,
  stderr: string,
  endedBecause?: string,
  instead?: string,
): ConnectError {
  if (error instanceof ConnectError) return error;
  const fail = (kind: ConnectError["kind"], reason: string): ConnectError =>
    new ConnectError(kind, reason, stderr, error);
  if (error instanceof UserError) return fail("start", error.message);
  if (endedBecause) return fail("ended", withCause(`The server ${endedBecause} during ${during}.`, instead));
  const wrong =
    causeChain(error).find((cause) => cause instanceof WrongAnswer)?.message ?? explainSchemaDump(messageOf(error));
  if (wrong) return fail("refused", `The server answered ${during} wrongly. ${wrong}`);
  const http = httpFailureIn(error);
  if (http) {
    const body = http.body && `: ${clip(hideSecrets(http.body).replace(/\s+/g, " ").trim(), 300)}`;
    return fail(
      http.status === 404 ? "unreachable" : "refused",
      `The server answered ${during} with HTTP ${http.status}${body || "."}`,
    );
  }
  const network = causeChain(error).findLast((cause) => NETWORK.test(codeOf(cause) ?? messageOf(cause)));
  if (network) return fail("unreachable", networkReason(codeOf(network) ?? messageOf(network)));
  return fail(
    "refused",
    `The server failed ${during}: ${clip(hideSecrets(messageOf(error)).replace(/\s+/g, " "), 600)}`,
  );
}

export function withCause(symptom: string, cause: string | undefined): string {
  return cause ? `${symptom} ${cause}` : symptom;
}

function networkReason(code: string): string {
  if (/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|ConnectionClosed)$/.test(code))
    return `The connection to the server broke (${code}).`;
  const reason = `The server cannot be reached (${code}).`;
  if (/CERT|VERIFY/.test(code)) return `${reason} To trust a private authority, name its file in NODE_EXTRA_CA_CERTS.`;
  const [proxy] = proxyVariables();
  return proxy ? `${reason} ${proxy} is set, so the fault may be the proxy's; NO_PROXY exempts a host.` : reason;
}

/** The codes of Node's and Bun's `fetch`. */
const NETWORK =
  /^(E[A-Z]+$|EAI_|ERR_|UND_ERR|Connection(Refused|Closed)|FailedToOpenSocket|DNS|UnsupportedProxy)|CERT|TLS|UNABLE_TO_VERIFY/;

/** The status and body of the HTTP response behind an error. */
export function httpFailureIn(error: unknown): { status: number; body: string } | undefined {
  for (const cause of causeChain(error)) {
    const data = cause.name === "SdkHttpError" && "data" in cause ? cause.data : undefined;
    if (isObject(data) && typeof data.status === "number") {
      return { status: data.status, body: typeof data.text === "string" ? data.text : "" };
    }
  }
  return undefined;
}

/** The JSON-RPC error in the body of the HTTP refusal behind what a transport threw, if it has one. */
export function errorInHttpBody(thrown: unknown): { code: number; message: string; data?: unknown } | undefined {
  const body = quotedJson(httpFailureIn(thrown)?.body);
  return isObject(body) && isRpcErrorObject(body.error) ? body.error : undefined;
}

function causeChain(error: unknown): Error[] {
  const causes: Error[] = [];
  for (let next = error; next instanceof Error && !causes.includes(next); next = next.cause) causes.push(next);
  return causes;
}

/** An HTTP server refused a request unread, since it no longer knows our session. The cause is its response. */
export class SessionLost extends Error {
  constructor(cause: unknown) {
    super("it no longer knows our session", { cause });
  }
}

/** Whether a request surely never reached a server's tools: there was no connection, or no right to one. */
export function isTurnedAway(error: ConnectError): boolean {
  const unconnected = /^(ECONNREFUSED|ConnectionRefused|ENOTFOUND|EAI_AGAIN|DNS|ERR_PROXY)|CERT/;
  const causes = causeChain(error);
  return [401, 407].includes(error.status ?? 0) || causes.some((cause) => unconnected.test(codeOf(cause) ?? ""));
}

/** Whether a request failed in the one way after which it may be sent again. */
export function isSessionLost(error: unknown): boolean {
  return causeChain(error).some((cause) => cause instanceof SessionLost);
}
