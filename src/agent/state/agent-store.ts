import type { Unlock } from "../../system/fs/lock.ts";
import { isAlive } from "../../system/process/process-tree.ts";
import { poll } from "../../system/time.ts";
import { UserError } from "../../system/user-error.ts";
import type { AgentSettings } from "../settings.ts";
import { TIMEOUTS } from "../timeouts.ts";
import { type AgentFolder, agentFolder, existingFolders } from "./agent-folder.ts";
import type { AgentState } from "./state.ts";

export interface Agent {
  folder: AgentFolder;
  state: AgentState;
}

/**
 * Finds and locks the folder of this server's agent. Until this server has created or used an agent, it takes the most
 * recently active one, so that a restarted server, or a second one with the same settings, continues the conversation.
 * A new agent never replaces the agent of another running server.
 */
export interface AgentStore {
  folder(): Promise<AgentFolder | undefined>;
  /** The agent as it is now, without the lock. */
  peek(): Promise<Agent | undefined>;
  /** Throws a `UserError` when there is no agent. */
  need(): Promise<Agent>;
  /** Locks the agent, and makes it this server's. */
  lock(): Promise<Agent & { unlock(): void }>;
  /** Locks the folder for a new agent. */
  lockNewFolder(): Promise<{ folder: AgentFolder; unlock(): void }>;
  /** The folder, if this server has made or used an agent. */
  own(): AgentFolder | undefined;
}

export const POLL_MS = 50;

export function busyError(): UserError {
  return new UserError(
    "The subagent is still working on an earlier prompt. Call chat with no prompt to wait for its answer, or stop_agent to end it.",
  );
}

export function openAgentStore(settings: AgentSettings): AgentStore {
  let own: AgentFolder | undefined;

  async function folder(): Promise<AgentFolder | undefined> {
    if (own) return own;
    const found = await Promise.all(
      existingFolders(settings).map(async (one) => ({
        one,
        at: await one.readState().then(
          (state) => state?.lastActiveAt ?? "",
          () => "0",
        ),
      })),
    );
    return found.sort((a, b) => (a.at < b.at ? 1 : -1))[0]?.one;
  }

  async function peek(): Promise<Agent | undefined> {
    const found = await folder();
    const state = await found?.readState();
    return (
      found && state && { folder: found, state: state.ownerPid && isAlive(state.ownerPid) ? state : interrupted(state) }
    );
  }

  async function need(): Promise<Agent> {
    return (await peek()) ?? noAgent();
  }

  return {
    folder,
    peek,
    need,
    own: () => own,
    async lock() {
      const { folder: found } = await need();
      const unlock = await waitForLock(found);
      try {
        const state = interrupted((await found.readState()) ?? noAgent());
        own = found;
        const mine = {
          ownerPid: process.pid,
          lastActiveAt: new Date().toISOString(),
          transcriptPath: found.transcriptPath,
        };
        return { folder: found, state: { ...state, ...mine }, unlock };
      } catch (error) {
        unlock();
        throw error;
      }
    },
    async lockNewFolder() {
      if (settings.projectFolder) {
        own = agentFolder(settings, 1);
        await own.readState(); // Throws if the project's state.json is something else.
        return { folder: own, unlock: await waitForLock(own) };
      }
      for (let nth = own ? 0 : 1; ; nth++) {
        const candidate = nth === 0 && own ? own : agentFolder(settings, nth);
        const unlock = candidate.tryLock();
        if (!unlock) continue;
        const owner = (await candidate.readState().catch(() => undefined))?.ownerPid;
        if (owner === undefined || owner === process.pid || !isAlive(owner)) {
          own = candidate;
          return { folder: candidate, unlock };
        }
        unlock();
      }
    },
  };
}

function noAgent(): never {
  throw new UserError("There is no subagent. Call init_agent first.");
}

/** The state after its server has died: a run that was in progress counts as failed. */
function interrupted(state: AgentState): AgentState {
  if (state.status === "idle") return state;
  const error = "The run was cut off when its server ended. Send the prompt again.";
  return { ...state, status: "idle", lastAnswer: { status: "failed", error } };
}

/** Waits while another server holds the lock briefly. Throws at once if that server is running a prompt. */
async function waitForLock(folder: AgentFolder): Promise<Unlock> {
  const attempt = async (): Promise<Unlock | undefined> => {
    const unlock = folder.tryLock();
    if (!unlock && (await folder.readState())?.status === "working") throw busyError();
    return unlock;
  };
  const unlock = await poll(attempt, { everyMs: POLL_MS, forMs: TIMEOUTS.init });
  if (unlock) return unlock;
  throw new UserError(`Another mcp-rig agent holds the lock on ${folder.path}. Try again, or end that process.`);
}
