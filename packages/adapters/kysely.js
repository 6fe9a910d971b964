// What the build bundles of kysely.
export { CamelCasePlugin, CompiledQuery, Kysely, PostgresDialect, sql } from "kysely";
