/* The sandboxed shell, for unit tests of packages that may not import the tools. */
export { shell } from "../../packages/tools/src/index.ts";
