import { type Pending, pending } from "../../system/pending.ts";

/** Past this much unread output, a client is behind, and whoever can wait for it should. */
export const BACKLOG_BYTES = 1024 * 1024;

/** Tells when a client that is behind has caught up. */
export interface BacklogWatch {
  /** Nothing if the client is keeping up; else a promise that settles when it has caught up or gone. */
  backlog(): Promise<void> | undefined;
  /** Call it when the client has read something, or has gone. */
  changed(): void;
}

export function watchBacklog(isBehind: () => boolean): BacklogWatch {
  let caughtUp: Pending<void> | undefined;
  return {
    backlog() {
      if (!isBehind()) return undefined;
      caughtUp ??= pending();
      return caughtUp.promise;
    },
    changed() {
      if (!caughtUp || isBehind()) return;
      caughtUp.resolve();
      caughtUp = undefined;
    },
  };
}
