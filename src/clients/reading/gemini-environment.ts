/** The variables that Gemini CLI has, and those that it lets a server have. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { foldersUp } from "../folders.ts";
import { readEnvFile } from "./env-file.ts";

const SECRET_NAME = /TOKEN|SECRET|PASSW(OR)?D|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT/i;
const WITHHELD = [
  ...["CLIENT_ID", "DB_URI", "CONNECTION_STRING", "DATABASE_URL", "SLACK_WEBHOOK_URL", "TWILIO_ACCOUNT_SID"],
  ...["AWS_DEFAULT_REGION", "AZURE_CLIENT_ID", "AZURE_TENANT_ID"],
  ...["GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_ACCOUNT", "FIREBASE_PROJECT_ID"],
];
/** A key or certificate, an address with a password, a JWT, or a token of GitHub, Google, AWS, Stripe or Slack. */
const SECRET_VALUE =
  /-----BEGIN |(https?|ftp|smtp):\/\/[^:\s]{1,1024}:[^@\s]{1,1024}@|eyJ[\w-]{0,4096}\.[\w-]{0,4096}\.|(gh[pousr]|github_pat)_\w{36}|AIzaSy[\w-]{33}|AKIA\w{16}|[sr]k_(live|test)_\w{24}|xox[abpr]-\w/i;
/** They make a runtime load code. */
const UNSETTABLE =
  /^(NODE_(OPTIONS|CLI_FLAGS|PATH)|_FORCE_NODE_OPTIONS|ELECTRON_RUN_AS_NODE|PYTHON(PATH|STARTUP)|RUBY(OPT|LIB)|PERL5(OPT|LIB|DB)|LD_(PRELOAD|AUDIT|DEBUG|PROFILE|LIBRARY_PATH)|DYLD_(INSERT_LIBRARIES|FORCE_FLAT_NAMESPACE|(FALLBACK_)?(LIBRARY|FRAMEWORK)_PATH)|(BASH_)?ENV|JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS|CORECLR_(PROFILER_PATH|ENABLE_PROFILING))$/i;

/** The shell's variables, over those of the first `.env` that it finds. */
export function geminiVariables(env: NodeJS.ProcessEnv, folder: string, home: string): NodeJS.ProcessEnv {
  const files = [...foldersUp(folder), home].flatMap((at) => [join(at, ".gemini", ".env"), join(at, ".env")]);
  const file = files.find(existsSync);
  return { ...(file && readEnvFile(file)), ...env };
}

/** It withholds what looks secret, unless the user allows it by name. */
export function passedByGemini(env: NodeJS.ProcessEnv, allowed: readonly string[]): NodeJS.ProcessEnv {
  const isAllowed = (name: string): boolean => allowed.some((each) => each.toUpperCase() === name.toUpperCase());
  const isPassed = (name: string, value = ""): boolean =>
    name.startsWith("GEMINI_CLI_") ||
    (!SECRET_VALUE.test(value) &&
      (isAllowed(name) || !(SECRET_NAME.test(name) || WITHHELD.includes(name.toUpperCase()))));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => isPassed(name, value)));
}

/** Whether it drops this variable from an entry's `env`. */
export function isUnsettable(name: string): boolean {
  return UNSETTABLE.test(name);
}
