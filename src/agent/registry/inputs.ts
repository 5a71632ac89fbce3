import { isNamedSecret, isSecretName } from "../../secrets/names.ts";
import { isNumber } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { clip, series } from "../../system/words.ts";
import { holdsSecret } from "../secrets.ts";
import type { Input } from "./server-json.ts";

/** What `server_configs` gave for one server. A list repeats an argument. */
export type Given = Readonly<Record<string, string | string[]>>;

/**
 * Where a value ends up. `server_configs` may fill a `setting` (a variable or header) or an `argument`, but nothing
 * that decides what is `launched` or which `address` is called.
 */
export type Place = "setting" | "argument" | "launched" | "address";

export interface Inputs {
  /** An input's value; none if it is optional and nothing fills it; several only if it `repeats`. */
  fill(name: string, input: Input, place: Place, repeats?: boolean): string[];
  /** The secrets among the values so far. */
  readonly secrets: ReadonlySet<string>;
  /** The values so far that came from `server_configs` or the secrets file. */
  readonly filledIn: ReadonlySet<string>;
  /** Throws a `UserError` with every input that is missing, and all that was given but has no place. */
  finish(): void;
}

const GROUPS = ["env", "environmentVariables", "headers", "variables", "inputs", "arguments", "args"];

/** One server's part of `server_configs`: values by name, which may be grouped as in `{env: {LEVEL: "debug"}}`. */
export function parseGiven(config: unknown): Given {
  if (!isObject(config)) throw new UserError('Its server_configs must be an object, such as {"LOG_LEVEL": "debug"}.');
  const pairs = Object.entries(config).flatMap(([name, value]) =>
    GROUPS.includes(name) && isObject(value) ? Object.entries(value) : [[name, value] as const],
  );
  const asText = (name: string, value: unknown): string => {
    if ((typeof value !== "object" || isNumber(value)) && !String(value).includes("\0")) return String(value);
    throw new UserError(`server_configs must give ${quoted(name)} as text, a number, true or false.`);
  };
  return Object.fromEntries(
    pairs.map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map((item) => asText(name, item)) : asText(name, value),
    ]),
  );
}

/** Fills the inputs of one server's entry: from the entry's own `value`, `server_configs`, the secrets, or a default. */
export function fillInputs(given: Given, stored: ReadonlyMap<string, string>, secretsPath: string | undefined): Inputs {
  const secrets = new Set<string>();
  const filledIn = new Set<string>();
  const unused = new Set(Object.keys(given));
  const declared = new Set<string>();
  const issues: string[] = [];

  function markSecret(value: string, name: string, place: Place): void {
    if (value === "") return;
    secrets.add(value);
    if (place === "argument" || place === "launched") issues.push(onCommandLine(name));
  }

  function fromSecrets(name: string, input: Input, place: Place): string | undefined {
    // `--port` is not the PORT that some other server's variable needs.
    const respelled = place === "setting" || input.isSecret ? variableName(name) : name;
    const value = stored.get(name) ?? stored.get(respelled);
    if (value === undefined) return undefined;
    filledIn.add(value);
    if (input.isSecret || holdsSecret(name, value)) markSecret(value, name, place);
    return value;
  }

  function fromGiven(name: string, input: Input, place: Place, repeats: boolean): string[] | undefined {
    if (place === "launched" || place === "address") return undefined;
    declared.add(name);
    const key = [name, name.replace(/^-+/, "")].find((spelling) => Object.hasOwn(given, spelling));
    if (key === undefined) return undefined;
    unused.delete(key);
    const values = [given[key] ?? []].flat();
    const issue =
      values.length !== 1 && !repeats
        ? "takes one value"
        : values.map((value) => valueIssue(value, input, place)).find(Boolean);
    if (issue) issues.push(`server_configs: ${name} ${issue}.`);
    for (const value of values) filledIn.add(value);
    return values;
  }

  /** Fills `{name}` placeholders. If any variable has no value, the template gives none. */
  function fromTemplate(template: string, input: Input, place: Place): string[] {
    let complete = true;
    const text = template.replace(/(\$?)\{([^{}]+)\}/g, (whole, dollar: string, name: string) => {
      const variable = input.variables && Object.hasOwn(input.variables, name) ? input.variables[name] : undefined;
      // Published entries often write `Bearer {token}` and declare no variable.
      if (!variable) return ((input.isSecret || dollar) && fromSecrets(name, input, place)) || whole;
      const isSecret = variable.isSecret || input.isSecret;
      const [value] = fill(
        name,
        { ...variable, isSecret, isRequired: variable.isRequired || input.isRequired || place === "address" },
        place,
      );
      complete &&= value !== undefined;
      return value ?? "";
    });
    return complete ? [text] : [];
  }

  function resolveValues(name: string, input: Input, place: Place, repeats: boolean): string[] {
    if (input.value !== undefined) {
      // People leave `your-key-here` in the entry and put the real key in the secrets file.
      const isStandIn = place === "setting" && !input.value.includes("{") && (input.isSecret || isSecretName(name));
      const secret = isStandIn ? fromSecrets(name, input, place) : undefined;
      return secret === undefined ? fromTemplate(input.value, input, place) : [secret];
    }
    const values = fromGiven(name, input, place, repeats) ?? [fromSecrets(name, input, place) ?? []].flat();
    if (values.length > 0) return values;
    if (input.default !== undefined) return fromTemplate(input.default, input, place);
    if (input.isRequired) issues.push(missing(name, input, place, secretsPath));
    return [];
  }

  function fill(name: string, input: Input, place: Place, repeats = false): string[] {
    const values = resolveValues(name, input, place, repeats);
    for (const value of values) {
      if (input.isSecret ?? (place === "setting" && isNamedSecret(name, value))) markSecret(value, name, place);
    }
    return values;
  }

  return {
    fill,
    secrets,
    filledIn,
    finish() {
      if (unused.size > 0) issues.unshift(undeclared([...unused], [...declared]));
      if (issues.length > 0) throw new UserError([...new Set(issues)].join("\n"));
    },
  };
}

function valueIssue(value: string, { choices, format }: Input, place: Place): string | undefined {
  if (choices?.length && !choices.includes(value)) return `must be ${series(choices.map(quoted), "or")}`;
  if (format === "number" && !/^-?\d+(\.\d+)?$/.test(value)) return "must be a number";
  if (format === "boolean" && value !== "true" && value !== "false") return "must be true or false";
  const isFlag = place === "argument" && value.startsWith("-") && format !== "number" && !choices?.length;
  return isFlag ? 'must not start with "-", which would add an argument' : undefined;
}

function missing(name: string, input: Input, place: Place, secretsPath: string | undefined): string {
  const about = input.description ? ` (${clip(input.description, 200)})` : "";
  const inFile = whereSecretsGo(place === "setting" ? variableName(name, true) : name, secretsPath);
  if (place === "setting" && (input.isSecret || isSecretName(name)))
    return `The secret ${name}${about} is missing. ${inFile}.`;
  if (place === "setting") return `${name}${about} is required. ${inFile}, or pass it in server_configs.`;
  if (input.isSecret && place !== "address") return onCommandLine(name);
  const other = place === "argument" ? "pass it in server_configs" : inFile.replace(/^A/, "a");
  return `${name}${about} is required. Give it a "default" in its entry, or ${other}.`;
}

/** The message for an entry that would pass a secret as an argument. */
export function onCommandLine(name: string): string {
  return `The secret ${name} would stand on a command line, where every process can read it. Have the entry pass it as an environment variable; if it is no secret, write it into the entry.`;
}

/** `Add API_KEY to /home/me/.secrets`. */
export function whereSecretsGo(name: string, secretsPath: string | undefined): string {
  return `Add ${name} to ${secretsPath ?? "a secrets file and name that file in SERVER_SECRETS_PATH"}`;
}

/** The message for `server_configs` keys that match no input of the entry. */
export function undeclared(names: readonly string[], declared?: readonly string[]): string {
  const open = declared && (declared.length > 0 ? ` It can fill ${series(declared, "and")}.` : " It leaves none open.");
  return `server_configs cannot set ${series(names.slice(0, 10).map(quoted), "or")}: it only fills inputs that the trusted entry declares, and never changes the command, package or address.${open ?? ""}`;
}

/** `X-API-Key` as `X_API_KEY`. */
function variableName(name: string, keepValid = false): string {
  if (keepValid && /^\w+$/.test(name)) return name;
  return name.replace(/^-+/, "").replace(/\W+/g, "_").toUpperCase();
}

function quoted(text: string): string {
  return JSON.stringify(clip(text, 80));
}
