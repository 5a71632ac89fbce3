/** What a value is, told by its looks alone. */

export const REDACTED = "[redacted]";

const SWITCH =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|auto|default|enabled|disabled|required|optional|basic|bearer|digest|oauth2?|include|omit|same-origin|string)$/i;
const PLACEHOLDER =
  /^(?:\$\{.*\}|\$\(.*\)|\{\{.*\}\}|\{(?:env:|file:)?[\w./~-]*\}|<[\w .|-]*>|%\w*%|%[sr](?::%[sr])?|\$\d{1,2}|[*•.…?]+|x{3,}|\[redacted\]|redacted|your[-_ ][a-z_ .-]+)$/is;
const VARIABLE_NAME = /^(?:\$[A-Z]+(?:_[A-Z]+)+|(?:\$[A-Z_]*|[A-Z_]+_)(?:KEY|TOKEN|PASSWORD|PAT))$/;
const PATH = /^(?:~|\.{1,2}|[a-z]:)?(?:[\\/]{1,2}[\p{L}\p{N}_.@() -]+)+[\\/]?$/iu;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Nothing to hide, whatever it is called: a switch such as `true`, or a stand-in such as `${TOKEN}` or `<your key>`. */
export function isBlank(value: string): boolean {
  return (
    value.trim() === "" ||
    (value.length < 200 && [SWITCH, PLACEHOLDER, VARIABLE_NAME].some((pattern) => pattern.test(value)))
  );
}

/** One word of ordinary text. */
export function isWord(value: string): boolean {
  return /^\p{L}\p{Ll}{0,19}$/u.test(value);
}

/** Base64 may start with a slash too, but then has neither a dot nor a run of plain letters up to the next one. */
export function isPath(value: string): boolean {
  return value.length < 1000 && PATH.test(value) && (!looksRandom(value) || /^[^/]|^\/[A-Z]?[a-z]+\/|\./.test(value));
}

/** `USDC`, `stETH`, or the address of a coin's contract. */
export function isTicker(value: string): boolean {
  return /^(?:[a-z]{0,3}[A-Z]{2,6}|0x[\da-fA-F]{40})$/.test(value);
}

/** `PROJ-123` */
export function isTicketKey(value: string): boolean {
  return /^[A-Z][A-Z\d]{1,14}-\d{1,7}$/.test(value);
}

export function isUuid(value: string): boolean {
  return UUID.test(value);
}

/** Whether some stretch of a text changes between letters and digits, or between cases, more often than names do. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || isUuid(value)) return false;
  return (value.slice(0, 400).match(/[A-Za-z\d]{12,}/g) ?? []).some((run) => {
    const digitRuns = run.match(/\d+/g)?.length ?? 0;
    const humps = run.match(/[a-z][A-Z]/g)?.length ?? 0;
    return digitRuns >= 3 || (run.length >= 16 && (digitRuns + humps) * 5.5 > run.length && !/[a-z]{7}/.test(run));
  });
}
