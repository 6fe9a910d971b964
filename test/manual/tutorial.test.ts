import { it } from "vitest";
import { follow } from "./follow.ts";

it("the tutorial prints what it says, kill and all", { timeout: 180_000 }, async () => {
  await follow("docs/tutorial.md", { installed: true });
});
