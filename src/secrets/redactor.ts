import { isNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { formsOf } from "./forms.ts";
import { collectFromData, labelAt, labelOf } from "./in-data.ts";
import { knownTexts } from "./known-texts.ts";
import { isSecretName, reachByName } from "./names.ts";
import { findSecrets } from "./places.ts";
import { replaceSpans } from "./span.ts";
import { isUuid, looksRandom, REDACTED } from "./values.ts";

/** Hides secrets in texts and JSON values. What it is given is never changed, and comes back itself if it holds none. */
export interface Redactor {
  /** Hides this configured secret from now on, in every form that a server may repeat it in. */
  keep(secret: string): void;
  /** Hides the secrets in this call or result from now on, until `MOST_LEARNED` newer ones have come. */
  learn(value: unknown, options?: { onlyRandom?: boolean }): void;
  /** For what is stored or shown: without known secrets, nor any that a name, place or shape gives away. */
  hide<T>(value: T): T;
  /** For what must otherwise stay exact, such as a definition or a live result: without the known secrets. */
  hideKnown<T>(value: T): T;
  /** Learns from a call's arguments and hides them. Under a secret's name, a number or an object goes as a text does. */
  hideArguments(args: JsonObject): JsonObject;
}

export const MOST_LEARNED = 1000;
/** Of a longer secret in a call, only so much is looked for in later text. */
const LONGEST_LEARNED = 4096;

type Depth = "known" | "all" | "arguments";

export function newRedactor(): Redactor {
  const known = knownTexts();
  const kept = new Set<string>();
  /** Each secret with its forms, the one last seen at the end. */
  const learned = new Map<string, string[]>();

  function remember(whole: string): void {
    // A copy, since a slice keeps the whole message that it came from in memory.
    const secret = Buffer.from(whole.slice(0, LONGEST_LEARNED), "utf16le").toString("utf16le");
    let forms = learned.get(secret);
    if (forms) learned.delete(secret);
    else {
      forms = formsOf(secret);
      forms.forEach(known.add);
    }
    learned.set(secret, forms);
    for (const [oldest, oldForms] of learned.size > MOST_LEARNED ? learned : []) {
      oldForms.forEach(known.remove);
      learned.delete(oldest);
      break;
    }
  }

  function hideText(text: string, depth: Depth): string {
    const spans = known.findIn(text);
    return replaceSpans(text, depth === "known" ? spans : spans.concat(findSecrets(text, "data")));
  }

  function hideIn(value: unknown, depth: Depth, name: string): unknown {
    if (depth !== "known" && isHiddenWhole(name, value, depth)) return REDACTED;
    if (typeof value === "string") return hideText(value, depth);
    if (Array.isArray(value)) {
      const items = value.map((item, at) => hideIn(item, depth, labelAt(value, at, name)));
      return items.every((item, at) => item === value[at]) ? value : items;
    }
    if (!isObject(value)) return value;
    let isSame = true;
    const fields = new Map<string, unknown>();
    for (const [key, inner] of Object.entries(value)) {
      let shownKey = hideText(key, depth);
      // Two keys that are both secrets stay two fields.
      if (shownKey !== key && fields.has(shownKey)) shownKey += ` ${fields.size + 1}`;
      const shown = hideIn(inner, depth, labelOf(value, key));
      isSame &&= shownKey === key && shown === inner;
      fields.set(shownKey, shown);
    }
    return isSame ? value : Object.fromEntries(fields);
  }

  function learn(value: unknown, { onlyRandom = false } = {}): void {
    const found = new Set<string>();
    collectFromData(value, (secret) => {
      if (found.size < MOST_LEARNED && (!onlyRandom || looksRandom(secret) || isUuid(secret))) found.add(secret);
    });
    found.forEach(remember);
  }

  return {
    learn,
    keep(secret) {
      if (!kept.has(secret)) formsOf(secret).forEach(known.add);
      kept.add(secret);
    },
    hide: <T>(value: T) => hideIn(value, "all", "") as T,
    hideKnown: <T>(value: T) => (kept.size + learned.size === 0 ? value : (hideIn(value, "known", "") as T)),
    hideArguments(args) {
      learn(args);
      return hideIn(args, "arguments", "") as JsonObject;
    },
  };
}

function isHiddenWhole(name: string, value: unknown, depth: Depth): boolean {
  if (typeof value === "string")
    return reachByName(name, value, name.startsWith("-") ? "config" : "data") !== undefined;
  // Elsewhere a value keeps its type, or a result would no longer fit its schema.
  return depth === "arguments" && isSecretName(name) && (isNumber(value) || isObject(value) || Array.isArray(value));
}
