export * from "./access/content.ts";
export { appearanceOf, spelledOut } from "./access/look-alike.ts";
export * from "./access/place.ts";
export * from "./access/swap.ts";
export { configFolder } from "./config-folder.ts";
export { type Folders, openFolders } from "./folders.ts";
export { git } from "./git.ts";
export { prepareChecks, type RerunResult, rerunChecks } from "./proof/rerun.ts";
export { mayAddTo } from "./test-files.ts";
