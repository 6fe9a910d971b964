export * from "./access/content.ts";
export * from "./access/place.ts";
export * from "./access/swap.ts";
export { type Folders, openFolders } from "./folders.ts";
