/** Brings every spelling of a schema to one form: a list of cases, of which a valid value fits at least one. */
import { compareNumbers, isNumber, isWholeNumber } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { KEYWORDS, KINDS, type Kind, saysNothing } from "./keywords.ts";
import { child, members, referent, type SchemaNode } from "./schema-node.ts";
import { canonicalJson } from "./values.ts";

/** A keyword as it was written. */
export interface Stated {
  keyword: string;
  value: unknown;
  node: SchemaNode;
}

/** One kind of value, with all that the schema asks of it. */
export interface Case {
  kind: Kind | "any";
  /** The schemas that all apply. */
  nodes: readonly SchemaNode[];

  /** The `type` that asks for a whole number. */
  integer?: Stated;
  /** The only values allowed, by their canonical JSON. */
  values?: Map<string, Stated>;
  limits: Stated[];
  properties: Map<string, SchemaNode[]>;
  required: Map<string, SchemaNode>;
  /** The other subschemas, by `items`, `prefixItems/0` and the like. */
  slots: Map<string, SchemaNode[]>;
}

/** Takes steps from what a comparison may spend, and says whether any are left. */
export type Spend = (steps: number) => boolean;

interface Branch {
  nodes: Set<SchemaNode>;
  pending: SchemaNode[];
  unions: SchemaNode[][];
  /** The branch that `nullable` adds beside a `$ref` or a union. */
  onlyNull?: boolean;
}

/** The cases of the values that fit all of `schemas`, and every node read on the way. */
export function readCases(schemas: readonly SchemaNode[], spend: Spend): { cases: Case[]; nodes: Set<SchemaNode> } {
  const only = schemas.length === 1 ? schemas[0] : undefined;
  if (only && isSelfContained(only))
    return { cases: casesOf(schemas, false, spend), nodes: new Set<SchemaNode>().add(only) };
  const cases: Case[] = [];
  const nodes = new Set<SchemaNode>();
  const branches: Branch[] = [{ nodes: new Set(), pending: [...schemas], unions: [] }];
  for (let branch = branches.pop(); branch && spend(1 + branch.nodes.size); branch = branches.pop()) {
    if (!gather(branch, branches, spend)) continue;
    for (const node of branch.nodes) nodes.add(node);
    const union = branch.unions.pop();
    if (!union) cases.push(...casesOf([...branch.nodes], branch.onlyNull, spend));
    for (const option of union?.toReversed() ?? []) {
      if (!spend(branch.nodes.size + branch.unions.length)) break;
      branches.push({ ...branch, nodes: new Set(branch.nodes), pending: [option], unions: [...branch.unions] });
    }
  }
  return { cases, nodes };
}

function isSelfContained({ value, keywords: { $ref, allOf, anyOf, oneOf, not } }: SchemaNode): boolean {
  return value !== false && !($ref || allOf || anyOf || oneOf || not);
}

/** Follows `$ref` and `allOf`, and sets the unions aside. False if nothing can fit. */
function gather(branch: Branch, others: Branch[], spend: Spend): boolean {
  for (const node of branch.pending) {
    if (branch.nodes.has(node) || !spend(1)) continue;
    const { not, nullable, type, $ref, allOf, anyOf, oneOf } = node.keywords;
    if (node.value === false || not === true || (isObject(not) && Object.keys(not).length === 0)) return false;
    branch.nodes.add(node);
    if (!($ref || allOf || anyOf || oneOf)) continue;
    if (nullable === true && type === undefined && spend(branch.nodes.size)) {
      others.push({ nodes: new Set(branch.nodes), pending: [], unions: [], onlyNull: true });
    }
    const target = referent(node);
    if (target) branch.pending.push(target);
    for (const [, part] of members(node, "allOf")) branch.pending.push(part);
    for (const keyword of ["anyOf", "oneOf"]) {
      const options = members(node, keyword).map(([, option]) => option);
      if (options.length > 0) branch.unions.push(options);
    }
  }
  return true;
}

function casesOf(nodes: readonly SchemaNode[], onlyNull: boolean | undefined, spend: Spend): Case[] {
  const { type, enum: listed, const: constant, nullable } = nodes[0]?.keywords ?? {};
  const kind = KINDS.find((each) => each === type);
  if (nodes[0] && nodes.length === 1 && kind && !onlyNull && !listed && constant === undefined && !nullable) {
    return [filled({ kind, nodes }, spend)];
  }
  let kinds: readonly Kind[] | undefined = onlyNull ? ["null"] : undefined;

  let integer: Stated | undefined;
  let values: Map<string, Stated> | undefined;
  for (const node of nodes) {
    const names = typeNames(node);
    if (names.length > 0) {
      if (names.includes("integer") && !names.includes("number")) integer = { keyword: "type", value: "integer", node };
      kinds = (kinds ?? KINDS).filter(
        (kind) => names.includes(kind) || (kind === "number" && names.includes("integer")),
      );
    }
    for (const keyword of ["enum", "const"]) {
      const value = node.keywords[keyword];
      const listed = keyword === "enum" ? value : value !== undefined && [value];
      if (!Array.isArray(listed) || !spend(listed.length)) continue;

      const entries = listed.map((value): [string, Stated] => [canonicalJson(value), { keyword, value, node }]);
      spend(entries.reduce((sum, [key]) => sum + key.length, 0) >> 8);
      values = new Map(entries.filter(([key]) => values?.has(key) ?? true));
    }
  }
  if (!kinds && !values) return [filled({ kind: "any", nodes }, spend)];
  return (kinds ?? KINDS).flatMap((kind) => {
    if (!values) return filled({ kind, nodes, integer: kind === "number" ? integer : undefined }, spend);
    const fitting = [...values].filter(
      ([, { value }]) => kindOf(value) === kind && (kind !== "number" || !integer || isWholeNumber(value)),
    );
    if (fitting.length === 0) return [];
    const isWholeKind = kind === "null" || (kind === "boolean" && fitting.length === 2);
    return filled({ kind, nodes, values: isWholeKind ? undefined : new Map(fitting) }, spend);
  });
}

/** Gemini's API writes types in capitals, and `nullable` for a second type of null. */
function typeNames({ keywords: { type, nullable } }: SchemaNode): string[] {
  const names: string[] = [];
  for (const each of Array.isArray(type) ? type : [type]) {
    const name = typeof each === "string" ? each.toLowerCase() : "";
    if (name === "integer" || KINDS.some((kind) => kind === name)) names.push(name);
  }
  return nullable === true && names.length > 0 ? [...names, "null"] : names;
}

function kindOf(value: unknown): string {
  if (isNumber(value)) return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function filled(start: Pick<Case, "kind" | "nodes" | "integer" | "values">, spend: Spend): Case {
  const { kind, nodes, integer, values } = start;
  const made: Case = {
    kind,
    nodes,
    integer,
    values,
    limits: [],
    properties: new Map(),
    required: new Map(),
    slots: new Map(),
  };
  const { properties, required, slots } = made;
  if (kind === "null") return made;
  for (const node of nodes) {
    const keywords = Object.keys(node.keywords);
    for (const keyword of keywords) {
      const value = node.keywords[keyword];
      const known = KEYWORDS.get(keyword);
      if (!known || (known.kind && kind !== "any" && known.kind !== kind) || saysNothing(keyword, value)) continue;
      // A type such as "str" is none, but a model understands it.
      const isOddType = keyword === "type" && kind === "any" && typeof value === "string" && value !== "any";
      if (known.role === "limit" || isOddType) addLimit(made, { keyword, value, node });
      else if (keyword === "properties")
        for (const [name, inner] of members(node, keyword)) add(properties, name, inner);
      else if (keyword === "required" && Array.isArray(value)) {
        for (const name of value) if (typeof name === "string") required.set(name, node);
      } else if (known.role === "schemas" || (keyword === "items" && Array.isArray(value))) {
        const slot = keyword === "items" ? "prefixItems" : keyword;
        for (const [key, inner] of members(node, keyword)) add(slots, `${slot}/${key}`, inner);
      } else if (keyword === "additionalItems") {
        if (Array.isArray(node.keywords.items)) add(slots, "items", child(node, keyword));
      } else if (known.role === "schema") add(slots, keyword, child(node, keyword));
    }
    if (!spend(keywords.length + made.limits.length)) break;
  }
  spend(properties.size + required.size + slots.size);
  return made;
}

function add(map: Map<string, SchemaNode[]>, key: string, node: SchemaNode): void {
  const list = map.get(key);
  if (list) list.push(node);
  else map.set(key, [node]);
}

/** Draft 4 marks a bound as exclusive with a flag beside it. Of two bounds on one side, only the tighter counts. */
function addLimit({ limits }: Case, { keyword, value, node }: Stated): void {
  if (keyword === "$ref" && referent(node)) return;
  const flag = keyword === "minimum" ? "exclusiveMinimum" : keyword === "maximum" && "exclusiveMaximum";
  if (flag && node.keywords[flag] === true) keyword = flag;
  else if (value === true && keyword.startsWith("exclusive")) return;
  const side = /^(?:exclusiveM|m)(in|ax)/.exec(keyword)?.[1];
  const rival = side && limits.find((limit) => limit.keyword === keyword);
  if (!rival || !isNumber(value) || !isNumber(rival.value)) limits.push({ keyword, value, node });
  else if (compareNumbers(value, rival.value) > 0 === (side === "in")) Object.assign(rival, { value, node });
}

/** Whether a case lets every value through. */
export function isBlank({ kind, limits, properties, required, slots }: Case): boolean {
  return kind === "any" && limits.length + properties.size + required.size + slots.size === 0;
}
