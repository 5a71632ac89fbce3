import { run } from "./cli/run.ts";
import { exit, handleSignals } from "./system/process/exit.ts";

handleSignals();
void run(process.argv.slice(2)).then(exit);
