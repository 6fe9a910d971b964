import { DEFAULT_MODEL, defineAgent, defineConfig, openai } from "surety";
import { files } from "surety/tools";

export default defineConfig({
  models: { main: openai({ model: process.env.SURETY_MODEL || DEFAULT_MODEL }) },
  tools: files(),
  agents: [
    defineAgent({
      id: "lead",
      model: "main",
      instructions:
        "You lead a release. Plan the work as tasks, and give each document to the writer, with the facts " +
        "that it needs as a dependency. When a task fails, find out why and revise the plan.",
      tools: ["read_file", "list_files"],
      planning: { allowAgents: ["writer"] },
    }),
    defineAgent({
      id: "writer",
      description: "Writes one short document to a file, from the facts that it is given.",
      model: "main",
      instructions: "Write the document that you are asked for, briefly, and only from the facts given.",
      tools: ["read_file", "write_file"],
    }),
  ],
});
