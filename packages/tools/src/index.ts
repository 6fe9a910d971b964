export {
  type Place,
  /** @deprecated */ readInFolder,
  resolveInFolder,
} from "#folders";
export { type BrowserOptions, browser } from "./browser/index.ts";
export { files } from "./files/index.ts";
export { type McpOptions, mcp } from "./mcp/index.ts";
export { type ShellOptions, shell } from "./shell/index.ts";
export { type SqlOptions, sql } from "./sql/index.ts";
export { type HttpOptions, http } from "./web/http.ts";
