import { defineConfig } from "vitest/config";
import quick from "../vitest.config.ts";

/** These start many processes or pages, which would take `npm test` past ten minutes on two cores. */
export default defineConfig({
  test: {
    ...quick.test,
    include: ["test/**/*.long.ts"],
    exclude: ["test/{fleet,install,upgrade}/**", "**/node_modules/**"],
  },
});
