import { Command, CommanderError } from "commander";
import { hideSecrets } from "../secrets/command.ts";
import { VERSION } from "../system/self.ts";
import { didYouMean } from "../system/suggest.ts";
import { warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { COMMANDS } from "./commands.ts";
import { commandsText } from "./overview.ts";
import { fileFlagAdvice, serverCommandAdvice } from "./stray-arguments.ts";

const PROGRAM_FLAGS = ["-h", "--help", "-V", "--version"];

const CONVENTIONS = `Each command has its own --help, and each job a guide in docs/guides/.
A flag beats its [VARIABLE]. A list takes commas. Times are in seconds.
Exit codes: 0 done, 1 a check failed, 2 wrong usage or input.`;

/** Runs a command line and gives its exit code: 0 done, 1 a check failed, 2 wrong usage or input. */
export async function run(argv: readonly string[]): Promise<number> {
  try {
    const [first, ...rest] = argv;
    if (first === "help") return await run([...rest.slice(0, 1), "--help"]);
    if (first !== undefined && PROGRAM_FLAGS.includes(first)) overview().parse([first], { from: "user" });
    else if (first === undefined || first.startsWith("-")) await runCommand("serve", argv);
    else await runCommand(first, rest);
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof UserError)) throw error;
    warn(hideSecrets(error.message));
    return 2;
  }
}

async function runCommand(name: string, argv: readonly string[]): Promise<void> {
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!entry) {
    const hint = didYouMean(name, Object.keys(COMMANDS)) || " See mcp-rig --help.";
    throw new UserError(`There is no command ${JSON.stringify(name)}.${hint}`);
  }
  const command = program(`mcp-rig ${name}`).description(`${entry.summary}.`);
  (await entry.load())(command);
  const advice = serverCommandAdvice(command, argv);
  if (advice) warn(advice);
  else command.configureOutput({ outputError: (text) => printUsageError(text, fileFlagAdvice(command)) });
  await command.addHelpText("after", examplesText(entry.examples)).parseAsync(argv, { from: "user" });
}

function overview(): Command {
  const examples = examplesText([
    "mcp-rig try --mode gateway",
    "mcp-rig lint -- npx -y @modelcontextprotocol/server-memory",
    "mcp-rig mock --config weather.json",
    "mcp-rig doctor --all",
  ]);
  return program("mcp-rig")
    .usage("[command] [options]")
    .description("Shows what an MCP client really does with a toolset.")
    .addHelpText("after", `\n${commandsText()}\n${examples}\n\n${CONVENTIONS}`);
}

function examplesText(lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

function program(name: string): Command {
  return new Command(name)
    .version(VERSION, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .exitOverride()
    .configureOutput({ outputError: (text) => printUsageError(text) });
}

function printUsageError(text: string, ofExcess = ""): void {
  const message = hideSecrets(text)
    .replace(/^error: /, "")
    .trim()
    .replaceAll("\n", " ");
  warn(message.startsWith("too many arguments") ? message + ofExcess : message);
}
