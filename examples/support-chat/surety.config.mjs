import { DEFAULT_MODEL, defineConfig, openai } from "surety";
import { supportAgent } from "./agent.mjs";

export default defineConfig({
  agents: [supportAgent(openai({ model: process.env.SURETY_MODEL || DEFAULT_MODEL }))],
});
