import { readdirSync } from "node:fs";
import { it } from "vitest";
import { follow } from "../manual/follow.ts";

it.for(readdirSync("docs/how-to"))("%s prints what it says", async (name) => {
  await follow(`docs/how-to/${name}`, { installed: name.startsWith("from-") });
});
