import type { ConfigTarget } from "../clients/known.ts";
import type { Host } from "../clients/types.ts";
import { onOff } from "../rig/setting-kinds.ts";
import { runChild } from "../system/process/child-process.ts";
import { minimalEnvironment } from "../system/process/environment.ts";
import { poll } from "../system/time.ts";
import type { Wiring } from "./plan.ts";
import { installTemporarily, type TemporaryInstall } from "./temporary.ts";

const QUIT_MS = 20_000;

/** Whether to restart Desktop: only on macOS, only for the file that it reads, and not under `NO_RESTART=1`. */
export function restartsDesktop({ client, path }: ConfigTarget, host: Host): boolean {
  const declined = host.env.NO_RESTART?.trim() && onOff.parse(host.env.NO_RESTART) !== false;
  return host.platform === "darwin" && client.name === "desktop" && !declined && client.locate(host).path === path;
}

export interface ClientTrial extends TemporaryInstall {
  /** What the user must do, or what was done for them, so that the client reads the latest edit or its undo. */
  reload(): string;
}

/** `installTemporarily`, with Desktop shut for the edit and again for the undo, where `restartsDesktop` says so. */
export async function installWithRestart(target: ConfigTarget, wiring: Wiring, host: Host): Promise<ClientTrial> {
  let wasRestarted = false;
  async function whileShut<T>(edit: () => Promise<T>, onlyIfOpen: boolean): Promise<T> {
    if (!restartsDesktop(target, host)) return edit();
    const { result, restarted } = await withDesktopShut(host, edit, { onlyIfOpen });
    wasRestarted = restarted;
    return result;
  }
  const trial = await whileShut(() => installTemporarily(target, wiring), false);
  let undone: ReturnType<typeof trial.undo> | undefined;
  return {
    change: trial.change,
    undo: () => (undone ??= whileShut(trial.undo, true)),
    reload: () => (wasRestarted ? "Claude Desktop was restarted." : target.client.reload),
  };
}

/**
 * Quits Desktop, runs `edit` and opens Desktop again. It rewrites its config while it runs, so it is shut for the edit.
 * `restarted` is false when it would not quit or would not open. With `onlyIfOpen`, a Desktop that was shut stays so.
 */
export async function withDesktopShut<T>(
  host: Host,
  edit: () => Promise<T>,
  { onlyIfOpen = false } = {},
): Promise<{ result: T; restarted: boolean }> {
  const run = async (command: string, ...args: string[]): Promise<string | undefined> => {
    const launch = { command, args, env: minimalEnvironment(host.env) };
    const finished = await runChild(launch, { timeoutMs: QUIT_MS }).catch(() => undefined);
    return finished?.code === 0 ? finished.stdout.trim() : undefined;
  };
  const running = (): Promise<string | undefined> => run("osascript", "-e", 'application "Claude" is running');

  const state = await running();
  const isQuitting = state === "true" && (await run("osascript", "-e", 'quit app "Claude"')) !== undefined;
  const hasQuit = async (): Promise<boolean> => (await running()) === "false";
  const isShut = isQuitting ? await poll(hasQuit, { everyMs: 200, forMs: QUIT_MS }) : state === "false";
  const reopen = async (): Promise<boolean> =>
    isShut && (isQuitting || !onlyIfOpen) && (await run("open", "-a", "Claude")) !== undefined;
  try {
    return { result: await edit(), restarted: await reopen() };
  } catch (error) {
    await reopen();
    throw error;
  }
}
