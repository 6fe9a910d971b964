export { type ModelSubject, testModel } from "./adapter.ts";
export { type TaskOptions, testTasks } from "./evals.ts";
export { type LoaderSubject, testLoader } from "./loader.ts";
export type { ScriptedMessage, ScriptedRequest } from "./model/request.ts";
export { inOrder, type Responder, type Script } from "./model/script.ts";
export { type ScriptedModel, type ScriptedModelOptions, startScriptedModel } from "./model/server.ts";
export { call, cut, delay, fail, hold, raw, say, slowly, stall, type Turn, together } from "./model/turns.ts";
export { createTestRunner, type Duration, type TestRunner, type TestRunnerOptions } from "./time/runner.ts";
