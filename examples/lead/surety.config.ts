import { DEFAULT_MODEL, defineAgent, defineConfig, openai } from "surety";
import { listFiles, readFile, writeFile } from "surety/tools";

const model = openai({ model: process.env.SURETY_MODEL || DEFAULT_MODEL });

export default defineConfig({
  agents: [
    defineAgent({
      id: "lead",
      model,
      instructions:
        "You lead a release. Plan the work as tasks, and give each document to the writer, with the facts " +
        "that it needs as a dependency. When a task fails, find out why and revise the plan.",
      tools: [readFile, listFiles],
      planning: { allowAgents: ["writer"] },
    }),
    defineAgent({
      id: "writer",
      description: "Writes one short document to a file, from the facts that it is given.",
      model,
      instructions: "Write the document that you are asked for, briefly, and only from the facts given.",
      tools: [readFile, writeFile],
    }),
  ],
});
