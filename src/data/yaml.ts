import { type AliasEvent, EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { ExactNumber, readNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { clip } from "../system/words.ts";
import { type OnEntry, type Parsed, type ParseError, type Syntax, setOwn, syntaxFrom, TOO_DEEP } from "./syntax.ts";
import { readEvents, startOffset } from "./yaml-events.ts";

const { ALIAS, MAPPING, POP, SCALAR, SEQUENCE } = EVENT_ID;

const MOST_ALIASED = 5_000_000;
const TOO_MANY_ALIASED = `Aliases expand past the limit of 5 million values or ${limitText(LIMITS.configBytes)}.`;

/** An anchored value, and its size with every alias in it written out. */
interface Anchor {
  value: unknown;
  values: number;
  characters: number;
  depth: number;
}

/** One YAML 1.2 document, with anchors and `<<` merges, read as the values that JSON has. */
export const yaml: Syntax = syntaxFrom(parseYaml);

function parseYaml(text: string, onEntry?: OnEntry): Parsed {
  const read = readEvents(text);
  if (!Array.isArray(read)) return { errors: [read] };
  // Events take several times the memory of their values, so each is popped, and freed, as it is used.
  const events = read.reverse();
  const errors: ParseError[] = [];
  const anchors = new Map<string, Anchor | "open">();
  const total = { values: 0, characters: 0 };
  const aliased = { values: 0, characters: 0 };
  let deepest = 0;

  const report = (event: Event | undefined, message: string): undefined =>
    void errors.push({ offset: startOffset(event) ?? 0, message });
  /** Reports an error after which nothing more is read. */
  const stop = (event: Event, message: string): undefined => {
    events.length = 0;
    return report(event, message);
  };
  /** The first event of the next node in the open collection or document. */
  const nextNode = (): Event | undefined => {
    const event = events.pop();
    return event?.type === POP ? undefined : event;
  };

  function readNode(event: Event | undefined, level: number): unknown {
    if (event?.type === ALIAS) return readAlias(event, level);
    if (!event || !("anchorStart" in event) || event.anchorStart === -1) return readContent(event, level);
    const name = text.slice(event.anchorStart, event.anchorEnd);
    const before = { ...total, deepest };
    deepest = level;
    anchors.set(name, "open");
    const value = readContent(event, level);
    const [values, characters] = [total.values - before.values, total.characters - before.characters];
    anchors.set(name, { value, values, characters, depth: deepest - level });
    deepest = Math.max(deepest, before.deepest);
    return value;
  }

  function readAlias(event: AliasEvent, level: number): unknown {
    const name = text.slice(event.anchorStart, event.anchorEnd);
    const anchor = anchors.get(name);
    if (anchor === "open") return stop(event, `*${name} stands inside the value that it names.`);
    if (!anchor) {
      // It may be a password that has lost its quotes.
      const wanted = /^[A-Za-z_-]*\d?$/.test(name) ? `&${name}` : "anchor of this name";
      return stop(event, `No ${wanted} comes before this. Put text that starts with * in quotes.`);
    }
    for (const size of [total, aliased]) {
      size.values += anchor.values;
      size.characters += anchor.characters;
    }
    if (aliased.values > MOST_ALIASED || aliased.characters > LIMITS.configBytes) return stop(event, TOO_MANY_ALIASED);
    deepest = Math.max(deepest, level + anchor.depth);
    if (deepest > LIMITS.nesting) return stop(event, TOO_DEEP);
    // A copy, so that `examine` can round the number in one place and keep it in another.
    return anchor.value instanceof ExactNumber ? new ExactNumber(String(anchor.value)) : anchor.value;
  }

  function readContent(event: Event | undefined, level: number): unknown {
    total.values++;
    if (event?.type === SCALAR) return readScalar(event);
    if (event?.type !== MAPPING && event?.type !== SEQUENCE) return undefined;
    deepest = Math.max(deepest, level + 1);
    if (deepest > LIMITS.nesting) return stop(event, TOO_DEEP);
    if (event.type === MAPPING) return readMapping(level + 1);
    const items: unknown[] = [];
    for (let item = nextNode(); item; item = nextNode()) {
      onEntry?.(startOffset(item), items, items.length);
      items.push(readNode(item, level + 1));
    }
    return items;
  }

  function readScalar(event: ScalarEvent): unknown {
    const source = getScalarValue(text, event);
    total.characters += source.length;
    const tag = event.tagStart === -1 ? undefined : text.slice(event.tagStart, event.tagEnd);
    const isText = tag ? !/(^!!|2002:)(int|float|bool|null)>?$/.test(tag) : event.style !== SCALAR_STYLE.PLAIN;
    const value = isText ? source : resolveScalar(source);
    if (value === undefined) report(event, `JSON has no number ${clip(source, 60)}. If it is text, put it in quotes.`);
    return value;
  }

  function readMapping(level: number): JsonObject {
    const object: JsonObject = {};
    /** Keys that came from a merge, which the mapping's own keys may replace. https://yaml.org/type/merge.html */
    let merged: Set<string> | undefined;
    for (let event = nextNode(); event; event = nextNode()) {
      const key = readNode(event, level);
      const value = readNode(nextNode(), level);
      if (key === "<<" && event.type === SCALAR && event.style === SCALAR_STYLE.PLAIN) {
        merged ??= new Set();
        for (const source of value === undefined ? [] : [value].flat()) {
          if (!isObject(source)) report(event, "Merge sources must be maps or map aliases.");
          for (const [name, field] of isObject(source) ? Object.entries(source) : []) {
            if (Object.hasOwn(object, name)) continue;
            merged.add(name);
            setOwn(object, name, field);
          }
        }
      } else if (isObject(key) || Array.isArray(key)) {
        report(event, "A key must be text. Put text that holds braces in quotes.");
      } else {
        const name = String(key ?? "");
        if (Object.hasOwn(object, name) && !merged?.delete(name))
          report(event, `The key ${JSON.stringify(name)} is given twice.`);
        onEntry?.(startOffset(event), object, name);
        setOwn(object, name, value);
      }
    }
    return object;
  }

  let value: unknown;
  // Each turn takes a document's opening event, its one node and its closing event. Empty documents are skipped.
  while (events.pop()) {
    const root = nextNode();
    const content = readNode(root, 0) ?? undefined;
    if (content !== undefined && value !== undefined) {
      const start = startOffset(root) ?? 0;
      const offset = text.lastIndexOf("\n---", start) + 1 || start;
      return { errors: [{ offset, message: "A second document starts here. Keep one." }] };
    }
    if (value === undefined) onEntry?.(startOffset(root));
    value ??= content;
    anchors.clear();
    events.pop();
  }
  return errors.length > 0 ? { errors } : { value };
}

/**
 * The value of an unquoted scalar, or `undefined` for a number that JSON cannot hold.
 * https://yaml.org/spec/1.2.2/#1032-tag-resolution
 */
function resolveScalar(source: string): unknown {
  if (/^(|~|null|Null|NULL)$/.test(source)) return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(source)) return source.toLowerCase() === "true";
  if (!/^[-+.\d]/.test(source)) return source;
  if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(source)) return undefined;
  if (/^(0o[0-7]+|0x[\da-fA-F]+)$/.test(source)) {
    return Number.isFinite(Number(source)) ? readNumber(String(BigInt(source))) : undefined;
  }
  const [isDecimal, sign, whole = "", fraction, exponent = ""] =
    /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[-+]?\d+)?$/i.exec(source) ?? [];
  if (!isDecimal) return source;
  // JSON has no plus sign, no leading zeros and no bare decimal point.
  return readNumber(
    `${sign === "-" ? sign : ""}${whole.replace(/^0+/, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`,
  );
}
