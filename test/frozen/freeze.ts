import { writeFileSync } from "node:fs";
import { NEWEST_FORMAT } from "../../packages/contracts/src/index.ts";
import { currentSchemas, fileOf } from "./schemas.fixture.ts";

// `wx` refuses a format that is frozen already.
writeFileSync(fileOf(NEWEST_FORMAT), JSON.stringify(currentSchemas()), { flag: "wx" });
