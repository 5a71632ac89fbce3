import { EVENT_ID, type Event, parseEvents, SCALAR_STYLE, YAMLException } from "js-yaml";
import { LIMITS } from "../system/limits.ts";
import { type ParseError, TOO_DEEP } from "./syntax.ts";

const { ALIAS, MAPPING, SCALAR, SEQUENCE } = EVENT_ID;

/** This only protects the parser's stack. `parseYaml` counts the levels exactly. */
const OPTIONS = { maxDepth: LIMITS.nesting + 4 };

/** YAML allows these only as escapes, but pasted terminal output holds them raw. */
const UNPRINTABLE = /[^\t\n -~\x85\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const UNDER_INDENTED = "A quote or bracket above is not closed, or this line needs more indentation.";
const OFFSET_FIELD = /^(offset|start|(value|anchor|tag)(Start|End))$/;

/**
 * Parses YAML into a flat list of events, which point into the text by offset. Where js-yaml is stricter than people
 * are, it is given a corrected copy. Values are always read from the original.
 */
export function readEvents(text: string): Event[] | ParseError {
  const printable = text.replace(UNPRINTABLE, "_");
  const events = tryParse(printable);
  return !Array.isArray(events) && events.message === UNDER_INDENTED ? parseLeniently(printable) : events;
}

/** Accepts tabs between brackets, and a closing bracket in the column of its key, as in pasted JSON. */
function parseLeniently(text: string): Event[] | ParseError {
  const untabbed = text.replace(/(?<=\S)[ \t]+/g, (gap) => " ".repeat(gap.length));
  // One space is added before each closing bracket that starts a line, and the offsets are then moved back.
  const parts = untabbed.split(/(?=[}\]])(?<=\n *)/);
  const originalOffsets = new Uint32Array(text.length + parts.length);
  let at = 0;
  for (const [added, part] of parts.entries()) {
    for (const end = at + part.length; at <= end; at++) originalOffsets[at] = at - added;
  }
  const parsed = tryParse(parts.join(" "));
  for (const item of [parsed].flat()) {
    for (const [key, offset] of Object.entries(item)) {
      if (OFFSET_FIELD.test(key)) Reflect.set(item, key, originalOffsets[offset] ?? -1);
    }
  }
  // The added space must not make a stray bracket part of the text above it.
  for (const event of Array.isArray(parsed) ? parsed : []) {
    if (event.type !== SCALAR || event.style !== SCALAR_STYLE.PLAIN) continue;
    const [before] = /^[^{[]*\n *(?=[}\]])/.exec(text.slice(event.valueStart, event.valueEnd)) ?? [];
    if (before) return { offset: event.valueStart + before.length, message: "This bracket closes nothing." };
  }
  return parsed;
}

function tryParse(text: string): Event[] | ParseError {
  try {
    return parseEvents(text, OPTIONS);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return explain(error.reason, text, error.mark?.position ?? 0);
  }
}

/** The parser's reason in a user's words. It often notices a mistake one line late, so the line above counts too. */
function explain(reason: string, text: string, offset: number): ParseError {
  const here = (message: string): ParseError => ({ offset, message });
  if (reason.startsWith("nesting exceeded")) return here(TOO_DEEP);
  if (reason === "deficient indentation") return here(UNDER_INDENTED);
  const lineStart = text.lastIndexOf("\n", offset - 1) + 1;
  const [line = ""] = text.slice(lineStart).split("\n", 1);
  const above = text.slice(0, lineStart).trimEnd().lastIndexOf("\n") + 1;
  const noBreakSpace = text.slice(0, lineStart + line.length).indexOf("\u00a0", above);
  if (noBreakSpace !== -1)
    return { offset: noBreakSpace, message: "This line holds a no-break space. Retype its spaces." };
  if (/^ *\t/.test(line)) return here("Tabs are not allowed as indentation. Use spaces.");
  if (reason.includes("multiline key"))
    return { offset: above, message: "This line needs a colon and a space after its key." };
  if (/[}\]]\s*$/.test(text.slice(lineStart, offset))) {
    return here("Text follows a closing bracket. Put text that starts with a brace or a bracket in quotes.");
  }
  const isLayout = /^bad indentation|mapping key|document separator/.test(reason);
  const fix = isLayout ? " Check the indentation, and put text that holds a colon in quotes." : "";
  return here(`${reason.charAt(0).toUpperCase()}${reason.slice(1)}.${fix}`);
}

/** Where a node starts, with its opening quote or `*`. An empty value has no place. */
export function startOffset(event: Event | undefined): number | undefined {
  if (event?.type === ALIAS) return event.anchorStart - 1;
  if (event?.type === MAPPING || event?.type === SEQUENCE) return event.start;
  if (event?.type !== SCALAR || event.valueStart === -1) return undefined;
  const isQuoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  return event.valueStart - Number(isQuoted);
}

/** Whether YAML has a comment, which is a `#` outside every scalar. */
export function hasYamlComments(text: string): boolean {
  const events = readEvents(text);
  let end = 0;
  for (const event of Array.isArray(events) ? events : []) {
    if (event.type !== SCALAR || event.valueStart === -1) continue;
    if (text.slice(end, event.valueStart).includes("#")) return true;
    end = event.valueEnd;
  }
  return text.includes("#", end);
}
