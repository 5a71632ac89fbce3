import { homedir } from "node:os";
import { resolve } from "node:path";
import { parseSeconds, SECONDS_ALLOWED } from "../system/time.ts";
import { count, series } from "../system/words.ts";
import { splitGlobs } from "../toolset/glob.ts";

/** What a setting's text may be. `parse` gives `undefined` for anything else. */
export interface Kind<Value> {
  /** Completes "Use …". */
  allowed: string;
  parse(text: string): Value | undefined;
}

export function keyword<const Word extends string>(words: readonly Word[]): Kind<Word> {
  return { allowed: series(words, "or"), parse: (text) => words.find((word) => word === text.trim().toLowerCase()) };
}

export function whole(least: number, most: number): Kind<number> {
  return {
    allowed: `a whole number from ${count(least)} to ${count(most)}`,
    parse(text) {
      // The docs write 10,000, so that is read too.
      const value = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(text.trim()) ? Number(text.replace(/[,_]/g, "")) : Number.NaN;
      return value >= least && value <= most ? value : undefined;
    },
  };
}

export const seconds: Kind<number> = { allowed: SECONDS_ALLOWED, parse: parseSeconds };

export function either<A, B>(first: Kind<A>, second: Kind<B>): Kind<A | B> {
  return {
    allowed: `${first.allowed}, or ${second.allowed}`,
    parse: (text) => first.parse(text) ?? second.parse(text),
  };
}

/** Values parted by commas. A comma between braces belongs to a glob. */
export function listOf<Value>(item: Kind<Value>): Kind<Value[]> {
  return {
    allowed: `a comma-separated list of ${item.allowed}`,
    parse(text) {
      const parts = splitGlobs(text).filter((part) => part.trim() !== "");
      const values = parts.flatMap((part) => item.parse(part) ?? []);
      return values.length > 0 && values.length === parts.length ? values : undefined;
    },
  };
}

export const words = (allowed: string): Kind<string> => ({ allowed, parse: (text) => text.trim() || undefined });

/** Made absolute. A client starts us without a shell, so `~` is expanded here. */
export const path: Kind<string> = {
  allowed: "a path",
  parse: (text) => (text.trim() === "" ? undefined : resolve(text.replace(/^~(?=[\\/]|$)/, () => homedir()))),
};

const SWITCHES: Record<string, boolean> = {
  true: true,
  "1": true,
  yes: true,
  on: true,
  false: false,
  "0": false,
  no: false,
  off: false,
};

export const onOff: Kind<boolean> = {
  allowed: "true or false",
  parse: (text) => Object.entries(SWITCHES).find(([word]) => word === text.trim().toLowerCase())?.[1],
};

export function webAddress(text: string): URL | undefined {
  return /^https?:\/\//i.test(text.trim()) && URL.canParse(text) ? new URL(text) : undefined;
}

/** A command line is seen by every process, so an address on it must hold no key. */
export function holdsCredentials({ username, password, searchParams }: URL): boolean {
  return username !== "" || password !== "" || [...searchParams.keys()].some((name) => /key|token|secret/i.test(name));
}
