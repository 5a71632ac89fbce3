export type { Outcome, RigEvent } from "./events/schema.ts";
export type { MockConfigInput as MockConfig } from "./mock/load.ts";
export { type Call, type Mock, type MockOptions, startMock } from "./rig/mock.ts";
export type { MockTransport } from "./server/stdio/memory-pipe.ts";
export { UserError } from "./system/user-error.ts";
