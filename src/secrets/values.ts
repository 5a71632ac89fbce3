/** What a value is, told by its looks alone. */

export const REDACTED = "[redacted]";

const SWITCH =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|auto|default|enabled|disabled|required|optional|basic|bearer|digest|oauth2?|include|omit|same-origin|string)$/i;
const PLACEHOLDER =
  /^(?:\$\{.*\}|\$\(.*\)|\{\{.*\}\}|\{(?:env:|file:)?[\w./~-]*\}|<[\w .|-]*>|%\w*%|%[sr](?::%[sr])?|\$\d{1,2}|[*•.…?]+|x{3,}|\[redacted\]|redacted|your[-_ ][a-z_ .-]+)$/is;
const VARIABLE_NAME = /^(?:\$[A-Z]+(?:_[A-Z]+)+|(?:\$[A-Z_]*|[A-Z_]+_)(?:KEY|TOKEN|PASSWORD|PAT))$/;
/** A package's version, a column's type and a query's parameter often stand under a name such as `cookie` or `password`. */
const DECLARATION =
  /^(?:[~^v]?(?:[<>]?=? ?)\d{1,4}\.[\dx*]{1,4}(?:\.[\dx*]{1,4})?(?:-[a-z]+[.\d]*)?(?: (?:\|\||-|<).*)?|[~^]\d{1,3}|latest|(?:workspace|npm|catalog):.*|(?:n?var)?char(?:acter)?(?: varying)?\(\d+\).*|(?:text|integer|bytea|blob|uuid)(?: not null)?|[:@][a-z_]+|%\([a-z_]+\)s)$/i;
const PATH = /^(?:~|\.{1,2}|[a-z]:)?(?:[\\/]{1,2}[\p{L}\p{N}_.@() -]+)+[\\/]?$/iu;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Nothing to hide, whatever it is called: a switch such as `true`, or a stand-in such as `${TOKEN}` or `<your key>`. */
export function isBlank(value: string): boolean {
  return (
    value.trim() === "" ||
    (value.length < 200 && [SWITCH, PLACEHOLDER, VARIABLE_NAME, DECLARATION].some((pattern) => pattern.test(value)))
  );
}

/** One word of ordinary text. */
export function isWord(value: string): boolean {
  return /^\p{L}\p{Ll}{0,19}$/u.test(value);
}

/** What people call things: `team-docs`, `Work Notes`, `OPS,DEV`. */
export function isLabel(value: string): boolean {
  if (value.length > 200 || /secret|token|key|pass|private/i.test(value)) return false;
  const isPart = (part: string): boolean => isWord(part) || /^(?:[A-Z]{2,10}|\d{1,4})$/.test(part);
  return value.split(/, ?/).every((item) => item.split(/[ _-]/).length <= 2 && item.split(/[ _-]/).every(isPart));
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
