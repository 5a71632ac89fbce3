import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  type YAMLError,
} from "yaml";
import { LIMITS, limitText } from "../system/limits.ts";
import { messageOf } from "../system/user-error.ts";
import { type LocateAll, MOST_ALIASED, type Parsed, type Slip, TOO_DEEP } from "./syntax.ts";

// The library's own check for repeated keys takes time that grows with the square of their number.
const OPTIONS = { schema: "core", merge: true, resolveKnownTags: false, uniqueKeys: false, logLevel: "error" } as const;

/** The library takes about 300 bytes of memory for each token. */
const MOST_TOKENS = 4_000_000;
const TOO_LONG = "Only the first 4 million tokens of YAML can be checked, and they end here. Save the file as JSON.";

const FIXES: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: " Check the indentation, and put text that holds a colon in quotes.",
  UNEXPECTED_TOKEN: " Put text that starts with a brace or a bracket in quotes.",
};

/** One YAML 1.2 document, with anchors and `<<` merges, as the values that JSON has. */
export function parseYaml(text: string): Parsed {
  const documents = compose(text);
  if (!Array.isArray(documents)) return { slips: [documents] };
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) return { slips: [{ offset: error.pos[0], message: `${error.message}.${fixFor(error, text)}` }] };
  const [document, second] = documents.filter(hasContent);
  if (!document) return { value: undefined };
  if (second) return { slips: [{ offset: second.range[0], message: "A second document starts here. Keep one." }] };
  const slips = inspect(document.contents);
  if (slips.length > 0) return { slips };
  try {
    return { value: document.toJS({ maxAliasCount: -1 }) };
  } catch (error) {
    return { slips: [{ offset: 0, message: `${messageOf(error)}.` }] };
  }
}

function fixFor({ code, pos: [offset] }: YAMLError, text: string): string {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1);
  return line.includes("\u00a0") ? " This line holds a no-break space. Retype its spaces." : (FIXES[code] ?? "");
}

function hasContent({ contents }: Document.Parsed): boolean {
  return contents !== null && !(isScalar(contents) && contents.value === null);
}

function compose(text: string): Document.Parsed[] | Slip {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let left = MOST_TOKENS;
  for (const lexeme of new Lexer().lex(text)) {
    if (left-- === 0) return { offset: parser.offset, message: TOO_LONG };
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The stack also holds the document and a scalar. `inspect` counts exactly; this only stops early.
    if (parser.stack.length > LIMITS.nesting + 4) return { offset: parser.offset, message: TOO_DEEP };
  }
  tokens.push(...parser.end());
  return [...new Composer(OPTIONS).compose(tokens)];
}

interface Extent {
  values: number;
  characters: number;
  depth: number;
}

/** Finds what JSON cannot hold, and measures the document as if its aliases were written out. */
function inspect(root: unknown): Slip[] {
  const slips: Slip[] = [];
  const anchors = new Map<string, Extent | "open">();
  const aliased = { values: 0, characters: 0 };
  let overLimit = false;

  const measure = (node: unknown, level: number): Extent => {
    const extent = { values: 1, characters: 0, depth: 0 };
    if (!isNode(node) || overLimit) return extent;
    const slip = (message: string, at: unknown = node): void => void slips.push({ offset: offsetOf(at) ?? 0, message });
    const refuse = (message: string): Extent => {
      overLimit = true;
      slip(message);
      return extent;
    };
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (target === "open") return refuse(`*${node.source} stands inside the value that it names.`);
      if (!target) return refuse(`No &${node.source} comes before this. Put text that starts with * in quotes.`);
      aliased.values += target.values;
      aliased.characters += target.characters;
      if (aliased.values > MOST_ALIASED || aliased.characters > LIMITS.configBytes) {
        return refuse(`Aliases expand past the limit of 5 million values or ${limitText(LIMITS.configBytes)}.`);
      }
      return level + target.depth > LIMITS.nesting ? refuse(TOO_DEEP) : target;
    }
    if (node.anchor) anchors.set(node.anchor, "open");
    if (isScalar(node)) {
      if (typeof node.value === "string") extent.characters = node.value.length;
      if (typeof node.value === "number" && !Number.isFinite(node.value)) {
        slip(`JSON has no number ${node.source}. If it is text, put it in quotes.`);
      }
    } else {
      if (level >= LIMITS.nesting) return refuse(TOO_DEEP);
      const keys = new Set<string>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (isMap(key) || isSeq(key)) slip("A key must be text. Put text that holds braces in quotes.", key);
        if (!isScalar(key) || typeof key.value === "symbol") continue;
        if (keys.has(String(key.value))) slip(`The key ${JSON.stringify(String(key.value))} is given twice.`, key);
        keys.add(String(key.value));
      }
      for (const child of isMap(node) ? node.items.flatMap(({ key, value }) => [key, value]) : node.items) {
        const inner = measure(child, level + 1);
        extent.values += inner.values;
        extent.characters += inner.characters;
        extent.depth = Math.max(extent.depth, inner.depth);
      }
      extent.depth++;
    }
    if (node.anchor) anchors.set(node.anchor, extent);
    return extent;
  };

  measure(root, 0);
  return slips;
}

function offsetOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

export const locateInYaml: LocateAll = (text, paths) => {
  const documents = compose(text);
  const document = Array.isArray(documents) ? documents.find(hasContent) : undefined;
  if (!document) return undefined;
  return paths.map((path) => {
    let node: unknown = document.contents;
    let offset = offsetOf(node) ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      offset = offsetOf(pair ? pair.key : node) ?? offset;
    }
    return offset;
  });
};
