import { firstMissingFolder, readConfigFile } from "../client-config/config-file.ts";
import { type ConfigTarget, clientConfigNamed } from "../clients/known.ts";
import { finishInterruptedWrites } from "../system/fs/overwrite-file.ts";
import { clearAfterKill } from "../system/fs/write-file.ts";
import { onInterrupt } from "../system/process/exit.ts";
import { warn } from "../system/terminal/print.ts";
import { messageOf, UserError } from "../system/user-error.ts";
import { type Change, withBackup, writeChange, writeWithReceipt } from "./change.ts";
import { planAdding, planUndoing, type Wiring } from "./plan.ts";
import {
  dropReceipt,
  exclusively,
  HEARTBEAT_MS,
  isAbandoned,
  keepAlive,
  type Receipt,
  readReceipt,
  temporaryReceipts,
} from "./receipts.ts";

/** Entries that are added to a client's config for the length of one run. */
export interface TemporaryInstall {
  change: Change;
  /** Takes them out and keeps whatever the client changed meanwhile. Calling it again gives the same result. */
  undo(): Promise<Change | undefined>;
}

/**
 * Backs the config up and adds entries to it. They are taken out by `undo`, on Ctrl-C, or after a kill by the next
 * `try`, `install` or `uninstall`.
 *
 * @example
 * const trial = await installTemporarily(configTarget({ client: "cursor" }), { entries: { "mcp-rig-probe": entry } });
 * await watch().finally(trial.undo);
 */
export async function installTemporarily(target: ConfigTarget, wiring: Wiring): Promise<TemporaryInstall> {
  const { client, path } = target;
  let undone: Promise<Change | undefined> | undefined;
  const heartbeat = setInterval(() => keepAlive(path), HEARTBEAT_MS).unref();
  const undoNow = (): Change | undefined => {
    standDown();
    const receipt = readReceipt("temporary", path);
    return receipt?.pid === process.pid ? undoTrial(receipt) : undefined;
  };
  const undo = (): Promise<Change | undefined> => (undone ??= exclusively(undoNow));
  const forgetInterrupt = onInterrupt(async () => void (await undo()));
  // A second Ctrl-C, or a crash, leaves no time to wait for the lock.
  const undoAtExit = (): void => {
    try {
      undoNow();
    } catch (error) {
      warn(messageOf(error));
    }
  };
  process.once("exit", undoAtExit);
  const standDown = (): void => {
    clearInterval(heartbeat);
    forgetInterrupt();
    process.off("exit", undoAtExit);
  };

  try {
    const change = await exclusively(() => {
      clearAfterKill(path);
      refuseDuringTrial(target);
      const planned = withBackup(planAdding(readConfigFile(target), wiring, readReceipt("install", path)));
      const { file, next, backup } = planned;
      writeWithReceipt(planned, "temporary", {
        version: 1,
        client: client.name,
        path,
        before: file.bytes ? file.config.text : null,
        after: next.text,
        madeFolder: firstMissingFolder(path),
        backup,
        pid: process.pid,
      });
      return planned;
    });
    return { change, undo };
  } catch (error) {
    standDown();
    throw error;
  }
}

/** Undoes every temporary edit whose process was killed, in whichever client's config. One that fails is kept for later. */
export async function finishAbandonedTrials(): Promise<(Change | UserError)[]> {
  finishInterruptedWrites();
  if (temporaryReceipts().length === 0) return [];
  return exclusively(() =>
    temporaryReceipts()
      .filter(isAbandoned)
      .map((receipt) => {
        try {
          return undoTrial(receipt);
        } catch (error) {
          if (error instanceof UserError) return error;
          throw error;
        }
      }),
  );
}

/** Throws if another process has a temporary edit in this config, and undoes one that was abandoned. Needs the lock. */
export function refuseDuringTrial({ path }: ConfigTarget): void {
  const receipt = readReceipt("temporary", path);
  if (!receipt) return;
  if (!isAbandoned(receipt)) {
    throw new UserError(
      `Another mcp-rig (process ${receipt.pid}) is trying a server in ${path}. End it with Ctrl-C first.`,
    );
  }
  undoTrial(receipt);
}

function undoTrial(receipt: Receipt): Change {
  try {
    clearAfterKill(receipt.path);
    const file = readConfigFile({ client: clientConfigNamed(receipt.client), path: receipt.path });
    const planned = planUndoing(file, receipt);
    const change = file.config.text === receipt.after ? planned : withBackup(planned);
    writeChange(change, receipt);
    dropReceipt("temporary", receipt.path);
    return change;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const copy = receipt.backup ? ` A copy from before the run is at ${receipt.backup}.` : "";
    error.message += `\nOnce that is mended, mcp-rig uninstall finishes the undo.${copy}`;
    throw error;
  }
}
