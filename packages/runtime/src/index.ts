export * from "./actor/index.ts";
export * from "./agents/index.ts";
export * from "./artifacts.ts";
export * from "./formats/gate.ts";
export * from "./ports/index.ts";
export * from "./secrets.ts";
export * from "./strays.ts";
export * from "./telemetry/index.ts";
