/** https://github.com/openai/codex/blob/main/codex-rs/config/src/mcp_types.rs */
import { join } from "node:path";
import * as z from "zod";
import { type DataIssue, examine } from "../../data/issues.ts";
import { realPath } from "../../system/fs/real-path.ts";
import {
  comparableName,
  minimalEnvironment,
  networkEnvironment,
  variableIn,
} from "../../system/process/environment.ts";
import { objectAt, valueAt } from "../../system/value-at.ts";
import { codexFolder, foldersInRepository, repositoryOf } from "../folders.ts";
import { sourcesOf } from "../guards/obstacles.ts";
import { codexSettingIssues } from "./codex-settings.ts";
import { fillReferences, type Syntax } from "./references.ts";
import { ignoredKeys, invalid, noTime, textByName, texts } from "./shape.ts";
import { allowList, denyList, layered, shadowed } from "./surroundings.ts";
import type { ConfigReading, EntryReading, Flaw, ReadingScene } from "./types.ts";

const title = "Codex";
const REFUSES = "Codex refuses the whole file, and does not start.";
const approval = z.enum(["auto", "prompt", "writes", "approve"]);
const schema = z
  .object({
    command: z.string(),
    args: texts,
    env: textByName,
    env_vars: z.array(
      z.union([z.string(), z.strictObject({ name: z.string(), source: z.enum(["local", "remote"]).optional() })]),
    ),
    cwd: z.string(),
    url: z.string(),
    http_headers: textByName,
    env_http_headers: textByName,
    bearer_token_env_var: z.string(),
    startup_timeout_sec: z.number().nonnegative(),
    startup_timeout_ms: z.int().nonnegative(),
    tool_timeout_sec: z.number().nonnegative(),
    enabled: z.boolean(),
    required: z.boolean(),
    supports_parallel_tool_calls: z.boolean(),
    default_tools_approval_mode: approval,
    enabled_tools: texts,
    disabled_tools: texts,
    scopes: texts,
    oauth: z.object({}),
    oauth_resource: z.string(),
    name: z.string(),
    tools: z.record(z.string(), z.object({ approval_mode: approval.optional() })),
  })
  .partial();
type Entry = z.infer<typeof schema>;

const ONLY_STDIO = ["args", "env", "env_vars", "cwd"];
const ONLY_HTTP = ["url", "bearer_token_env_var", "http_headers", "env_http_headers", "oauth", "oauth_resource"];
/** Beside the few that any program needs. It passes on no proxy. */
const PASSED = [
  ...["LC_ALL", "TZ", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"],
  ...["GIT_SSL_CAINFO", "PIP_CERT"],
];

const syntax: Syntax = {
  title,
  expand: (text) => text,
  advice(name, key) {
    if (key === "env") return `To pass a variable on, write env_vars = ["${name}"].`;
    return key === "headers" ? "Use bearer_token_env_var or env_http_headers." : "Write the value itself.";
  },
};

export function readCodex(scene: ReadingScene): ConfigReading {
  const { host, config, scope, project, folder, root } = scene;
  const userFile = join(codexFolder(host), "config.toml");
  const trusted = Object.entries(objectAt(scene.read(userFile), "projects"));
  // Trust does not pass down from a folder above, unless that is the top of the repository.
  function isTrusted(at: string): boolean {
    const levels = [at, repositoryOf(at) ?? at].map((path) => {
      const same = (key: string): boolean => comparableName(realPath(key)) === comparableName(realPath(path));
      return valueAt(trusted.find(([key]) => same(key))?.[1], ["trust_level"]);
    });
    return levels.find(Boolean) === "trusted";
  }
  const projectFiles = foldersInRepository(folder)
    .filter((at) => at === project || isTrusted(at))
    .map((at) => join(at, ".codex", "config.toml"))
    .filter((file) => file !== userFile);
  const layers = scope === "other" ? [] : [userFile, ...projectFiles.reverse()];
  const rank = Math.max(0, layers.indexOf(config));
  const below = sourcesOf(scene, layers.slice(0, rank), "mcp_servers");
  const above = sourcesOf(scene, layers.slice(rank + 1), "mcp_servers");
  const settingIssues = codexSettingIssues(root, scope === "project").filter(({ path }) =>
    layers.slice(rank + 1).every((file) => valueAt(scene.read(file), path.map(String)) === undefined),
  );
  return {
    basis: "measured: Codex 0.177.3",
    flaws: invalid(settingIssues, REFUSES, { code: "invalid_setting", stopsAll: true }),
    start: { ms: 30_000, advice: "For more, raise the entry's startup_timeout_sec." },
    folder,
    inherited: { ...minimalEnvironment(host.env), ...Object.fromEntries(PASSED.map((name) => [name, host.env[name]])) },
    distrust:
      project !== undefined && !isTrusted(project)
        ? `Codex ignores this file until you trust ${project}. Start Codex there and agree, or give the folder trust_level = "trusted" under [projects] in ${userFile}.`
        : undefined,
    entry(name, written) {
      const own = layered(name, below, written);
      const read = readEntry(name, own, host.env);
      const outranked = shadowed(name, above, "whose settings win");
      // It checks an entry only once the files are merged.
      const merged = layered(name, [{ file: config, value: { [name]: own } }, ...above], undefined);
      const whole =
        outranked.length > 0 && read.flaws.some(({ stopsAll }) => stopsAll) && readEntry(name, merged, host.env);
      const judged = whole && !whole.flaws.some(({ stopsAll }) => stopsAll) ? whole : read;
      return { ...judged, flaws: [...judged.flaws, ...outranked] };
    },
  };
}

function readEntry(name: string, written: unknown, env: NodeJS.ProcessEnv): EntryReading {
  const read = examine(written, schema);
  const issues = "issues" in read ? read.issues : transportIssues(objectAt(written));
  if ("issues" in read || issues.length > 0) {
    return { flaws: invalid(issues, REFUSES, { stopsAll: true }) };
  }
  const { data } = read;
  if (data.enabled === false) return { flaws: [], isOff: true };
  if (!/^[\w:@/.-]+$/.test(name)) {
    const message =
      "Codex starts no server whose name has other characters than a to z, digits and _ - . : @ /. Rename it.";
    return { flaws: [{ severity: "error", code: "invalid_entry", message }], isRequired: data.required };
  }
  const launch = withVariables(data, env);
  const advice = { disabled: "Write enabled = false.", timeout: "It has startup_timeout_sec and tool_timeout_sec." };
  const { enabled_tools: only, startup_timeout_sec: seconds } = data;
  const startMs = seconds === undefined ? data.startup_timeout_ms : Math.ceil(seconds * 1000);
  const limit =
    startMs === 0 ? noTime(seconds === undefined ? "startup_timeout_ms" : "startup_timeout_sec", title) : [];
  return {
    ...launch,
    flaws: [...ignoredKeys(written, { title, known: Object.keys(schema.shape), advice }), ...launch.flaws, ...limit],
    filters: [
      ...allowList("enabled_tools", only && ((tool) => only.includes(tool))),
      ...denyList("disabled_tools", data.disabled_tools),
    ],
    startMs,
    isRequired: data.required,
  };
}

function transportIssues(written: Record<string, unknown>): DataIssue[] {
  if (!("command" in written || "url" in written)) return [{ path: [], message: 'needs a "command" or a "url".' }];
  const [key, others] = "command" in written ? ["command", ONLY_HTTP] : ["url", ONLY_STDIO];
  const token = { path: ["bearer_token"], message: "is not supported. Name a variable in bearer_token_env_var." };
  return [
    ...others
      .filter((other) => other in written)
      .map((other) => ({ path: [other], message: `cannot stand beside ${key}.` })),
    ...("bearer_token" in written ? [token] : []),
  ];
}

/** It fills in no text, but has keys that name variables. */
function withVariables(data: Entry, env: NodeJS.ProcessEnv): EntryReading {
  const { command, args, cwd, url = "", bearer_token_env_var: bearer } = data;
  const written =
    command === undefined
      ? { url, type: "http" as const, headers: data.http_headers }
      : { command, args, cwd, env: data.env };
  const { flaws } = fillReferences(written, syntax, env);
  const used = new Map<string, string>();
  function take(
    key: string,
    name: string,
    at: string,
    effect: string,
    severity: Flaw["severity"] = "warning",
  ): [string, string][] {
    const value = variableIn(env, name);
    if (value) used.set(name, value);
    if (value !== undefined && (at === "env_vars" || value.trim() !== "")) return [[key, value]];
    // People paste the key itself here.
    const message = /^\w+$/.test(name)
      ? `${name} is not set in this shell, and without it Codex ${effect}. Set it before you start Codex.`
      : `${at} takes a variable's name, not its value. As it is, Codex ${effect}.`;
    flaws.push({ severity, code: "unset_variable", at: [at], message });
    return [];
  }
  if (written.command !== undefined) {
    const names = (data.env_vars ?? []).map((each) => (typeof each === "string" ? each : each.name));
    // A list of proxies and the like is there for the machines that have them.
    const wanted = names.filter((name) => variableIn(env, name) !== undefined || !isNetworkVariable(name));
    const passed = wanted.flatMap((name) => take(name, name, "env_vars", "has nothing to pass on"));
    return { flaws, used, written, entry: { ...written, env: { ...Object.fromEntries(passed), ...written.env } } };
  }
  const named = Object.entries(data.env_http_headers ?? {}).flatMap(([header, name]) =>
    take(header, name, "env_http_headers", `leaves out the header ${header}`),
  );
  const token =
    bearer === undefined ? [] : take("Authorization", bearer, "bearer_token_env_var", "does not connect", "error");
  const added = Object.fromEntries([...named, ...token.map(([header, value]) => [header, `Bearer ${value}`])]);
  const headers = Object.entries<string>({ ...written.headers, ...added }).filter(([header, value]) => {
    if (/^[\w!#$%&'*+.^`|~-]+$/.test(header) && !/[\r\n\0]/.test(value)) return true;
    const message = `Codex leaves out the header ${JSON.stringify(header)}, which has a character that HTTP does not allow.`;
    flaws.push({ severity: "warning", code: "ignored_key", at: ["headers", header], message });
    return false;
  });
  return { flaws, used, written, entry: { ...written, headers: Object.fromEntries(headers) } };
}

function isNetworkVariable(name: string): boolean {
  return name in networkEnvironment({ [name]: "set" });
}
