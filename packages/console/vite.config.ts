import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let a proxy put the gateway under any path.
  base: "./",
  logLevel: "warn",
  build: {
    outDir: "../../dist/console",
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses.md" },
  },
});
