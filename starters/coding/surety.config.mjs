import { defineAgent, defineConfig } from "surety";
import { files, shell } from "surety/tools";
import { model } from "./model.mjs";

export default defineConfig({
  agents: [
    defineAgent({
      id: "coder",
      model,
      instructions: `You are a careful software engineer. Read the code and its tests before you change anything.
Fix the cause with the smallest change, run the tests, and say briefly what you did.`,
      tools: [...files(), shell()],
      // The tests stay as they are, and each check runs on a clean copy with only the agent's patch.
      protectTests: true,
    }),
  ],
});
