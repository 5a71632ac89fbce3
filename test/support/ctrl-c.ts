/** Presses Ctrl-C in the console of the Windows process whose id is given. */
import { dlopen } from "bun:ffi";

const { symbols: kernel } = dlopen("kernel32.dll", {
  GetConsoleProcessList: { args: ["ptr", "u32"], returns: "u32" },
  FreeConsole: { returns: "bool" },
  AttachConsole: { args: ["u32"], returns: "bool" },
  SetConsoleCtrlHandler: { args: ["ptr", "bool"], returns: "bool" },
  GenerateConsoleCtrlEvent: { args: ["u32", "u32"], returns: "bool" },
});

kernel.FreeConsole();
if (!kernel.AttachConsole(Number(process.argv[2]))) throw new Error("It has no console.");
const sharers = new Uint32Array(256);
kernel.GetConsoleProcessList(sharers, sharers.length);
if (sharers.includes(process.ppid)) throw new Error("It shares the tests' console. Start it with windowsHide.");
kernel.SetConsoleCtrlHandler(null, true);
if (!kernel.GenerateConsoleCtrlEvent(0, 0)) throw new Error("The console refused.");
