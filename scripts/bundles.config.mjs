// These need a small part of large libraries. Bundled, they add 2 MB to an install in place of 17.
// kysely's 250 files would also be a fifth of every process's start. unpdf is held at a version that runs on Node 20.
import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: "node20",
    minify: true,
    outDir: "dist/bundles",
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: {
        kysely: "packages/adapters/kysely.js",
        protocols: "packages/protocols/src/index.ts",
        "pdf-worker": "services/planner/pdf-worker.js",
      },
      external: [/^#/, /^zod(\/|$)/, "@opentelemetry/api", "@napi-rs/canvas"],
    },
  },
});
