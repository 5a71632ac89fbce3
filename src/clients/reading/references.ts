/** Fills in an entry's references as one client does, and notes those that it leaves or empties. */
import { basename } from "node:path";
import type { ServerEntry } from "../../connect/entry.ts";
import type { DataPath } from "../../data/issues.ts";
import { variableIn } from "../../system/process/environment.ts";
import { clip } from "../../system/words.ts";
import type { EntryReading, Flaw } from "./types.ts";

/** One text of an entry, while it is filled in. */
export interface Spot {
  /** `command`, `args`, `env`, `cwd`, `url` or `headers`. */
  key: string;
  variable(name: string): string | undefined;
  /** Notes a variable without a value, and returns what the client puts in its place. */
  unset(name: string, left: string): string;
  /** Notes that only the client has the value, and returns `UNKNOWN` in its place. */
  unknown(): string;
  flaw(flaw: Omit<Flaw, "at">): void;
}

export interface Syntax {
  title: string;
  expand(text: string, spot: Spot): string;
  /** How to get a variable into this part of an entry. */
  advice(name: string, key: string): string;
  /** It is not started from this shell, so it may have other variables. */
  isWindowed?: boolean;
}

export const UNKNOWN = "\0";

/** Any client's way to refer to a variable. A bare one counts only as a word in capitals, unlike a password's `$`. */
const PLACEHOLDER = /\$\{[^{}\s]{1,200}\}|\{env:\w+\}|(?<=^|[\s=])(?:\$[A-Z_][A-Z\d_]*\b|%[A-Z_]{3,}%)/g;
/** The checks of paths have more to say about these. */
const STARTS_PATH = /^(--[\w-]+=)?(\$\{?[A-Za-z_]\w*\}?|%\w+%)[\\/]/;
/** They, or the shell that they reach, fill in their own arguments. */
const SHELLS = /^((ba|z|da|fi)?sh|cmd|pwsh|powershell|wsl|ssh|docker|podman|kubectl|env)(\.exe)?$/i;

export type Filled = Required<Pick<EntryReading, "flaws" | "written" | "entry" | "isPartial" | "used">>;

export function fillReferences(written: ServerEntry, syntax: Syntax, env: NodeJS.ProcessEnv): Filled {
  const flaws: Flaw[] = [];
  const used = new Map<string, string>();
  let isPartial = false;

  function fill(text: string, ...at: [string, ...DataPath]): string {
    const [key] = at;
    const isLeftToServer = (name: string): boolean =>
      key === "args" &&
      "command" in written &&
      (SHELLS.test(basename(written.command)) || variableIn(written.env ?? {}, name) !== undefined);
    const found: Omit<Flaw, "at">[] = [];
    const filled = syntax.expand(text, {
      key,
      variable(name) {
        const value = variableIn(env, name);
        if (value) used.set(name, value);
        return value;
      },
      unset(name, left) {
        if (left === "" || !isLeftToServer(name)) found.push(unsetFlaw(name, left, key, syntax));
        isPartial ||= syntax.isWindowed === true;
        return syntax.isWindowed ? UNKNOWN : left;
      },
      unknown() {
        isPartial = true;
        return UNKNOWN;
      },
      flaw: (flaw) => void found.push(flaw),
    });
    const isPath = key !== "headers" && STARTS_PATH.test(text);
    for (const [placeholder] of isPath ? [] : text.matchAll(PLACEHOLDER)) {
      const name = /(\w+)(:-.*)?\}?%?$/.exec(placeholder)?.[1] ?? "NAME";
      if (isUnderstood(placeholder, key, syntax) || isLeftToServer(name)) continue;
      const message = `${syntax.title} does not fill in ${placeholder}, so it is taken as it stands. ${syntax.advice(name, key)}`;
      found.push({ severity: "warning", code: "literal_placeholder", message });
    }
    const isFatal = !syntax.isWindowed && (key === "command" || key === "cwd" || (key === "url" && !isAddress(filled)));
    flaws.push(...found.map((flaw): Flaw => ({ ...flaw, at, ...(isFatal && { severity: "error" }) })));
    return filled;
  }

  const fillValues = (key: string, values: Readonly<Record<string, string>> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value, key, name)]));
  const entry: ServerEntry =
    "command" in written
      ? {
          command: fill(written.command, "command"),
          args: written.args?.map((arg, index) => fill(arg, "args", index)),
          env: fillValues("env", written.env),
          cwd: written.cwd ? fill(written.cwd, "cwd") : undefined,
        }
      : { ...written, url: fill(written.url, "url"), headers: fillValues("headers", written.headers) };
  return { flaws, written, entry, isPartial, used };
}

/** `${NAME}` and `${NAME:-default}`, and `$NAME` if `bare`. An empty variable is set, and an unset one stays as it is. */
export function expandBraces(text: string, spot: Spot, { bare = false } = {}): string {
  return text.replace(
    /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}|\$([A-Za-z_]\w*)/g,
    (reference, name: string | undefined, fallback: string | undefined, word = "") => {
      if (name !== undefined) return spot.variable(name) ?? fallback ?? spot.unset(name, reference);
      if (!bare) return reference;
      return spot.variable(word) ?? (looksLikeName(word) ? spot.unset(word, reference) : reference);
    },
  );
}

/** What follows a `$` may as well be the rest of a password, which no message may quote. */
export function looksLikeName(word: string): boolean {
  return /^[A-Z][A-Z_]{2,}[A-Z\d_]*$|^[A-Z\d]+_[A-Z\d_]+$/.test(word);
}

function isAddress(text: string): boolean {
  return URL.canParse(text) && !/[${}]/.test(new URL(text).host);
}

function isUnderstood(placeholder: string, key: string, syntax: Syntax): boolean {
  const variable = (name: string): string | undefined => (/^\w+$/.test(name) ? "" : undefined);
  const spot: Spot = { key, variable, unset: (_, left) => left, unknown: () => "", flaw() {} };
  return !/^[$%{]/.test(syntax.expand(placeholder, spot));
}

function unsetFlaw(name: string, left: string, key: string, syntax: Syntax): Omit<Flaw, "at"> {
  const { title, isWindowed, advice } = syntax;
  const effect = left === "" ? "puts nothing in its place" : `leaves ${clip(left, 80)} as it stands`;
  const fix = name.startsWith("env:") ? advice(name.slice(4), key) : `Set it before you start ${title}.`;
  const message = isWindowed
    ? `${name} is not set in this shell, so the entry was checked only in part. Make sure that ${title} has it.`
    : `${name} is not set in this shell, and without it ${title} ${effect}. ${fix}`;
  return { severity: "warning", code: "unset_variable", message };
}
