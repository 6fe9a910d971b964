export { assembleAgent, publishedFormOf } from "./assemble.ts";
export { type Breakage, Catalog, type CatalogOptions, type Publication } from "./catalog.ts";
export { codeIn, createRegistry, isRuntimeTool, type Registrations, type Registry } from "./registry.ts";
export { ACTIVE_TTL_MS, StoredLoader, type StoredLoaderOptions } from "./stored-loader.ts";
export { strictLoader } from "./strict-loader.ts";
export { type Ceilings, validateAgent } from "./validate.ts";
