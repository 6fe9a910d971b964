export {
  type Place,
  /** @deprecated */ readInFolder,
  resolveInFolder,
} from "#folders";
export { type BrowserOptions, browser } from "./browser/index.ts";
export { listFiles, searchFiles } from "./files/find.ts";
export { files } from "./files/index.ts";
export { readFile } from "./files/read.ts";
export { editFile, writeFile } from "./files/write.ts";
export { type McpOptions, mcp } from "./mcp/index.ts";
export { type ShellOptions, shell } from "./shell/index.ts";
export { type SqlOptions, sql } from "./sql/index.ts";
export { type HttpOptions, http } from "./web/http.ts";
