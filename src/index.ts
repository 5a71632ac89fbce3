export type { Outcome, RigEvent } from "./events/schema.ts";
export type { MockConfigInput as MockConfig } from "./mock/load.ts";
export type { ModelFinding } from "./model/review.ts";
export { type Call, type HttpMock, type Mock, type MockOptions, startMock } from "./rig/mock.ts";
export { type Model, type ModelOptions, type ModelScript, type RecordedRequest, startModel } from "./rig/model.ts";
export type { MockTransport } from "./server/stdio/memory-pipe.ts";
export { UserError } from "./system/user-error.ts";
