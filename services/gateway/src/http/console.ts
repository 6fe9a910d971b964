import { readFile } from "node:fs/promises";
import { type Context, Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { SuretyError } from "#base";

/** dist/console, as seen from this file's source or from its build. */
const FILES = new URL(
  `../../../../${import.meta.url.endsWith(".ts") ? "dist/" : ""}console/`,
  import.meta.url,
);

/** The page holds a key and shows what models wrote, so it may run and reach nothing but its own origin. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/** The console's built files. They hold no data, so they need no key. */
export function consoleFiles(): Hono {
  return new Hono()
    .get("/", (http) => http.redirect("console/"))
    .get("/console", async (http) => {
      // The page's own addresses are relative to the closing slash.
      if (!new URL(http.req.url).pathname.endsWith("/")) return http.redirect("console/");
      const page = await serve(http, "index.html", "no-cache");
      if (page) return page;
      throw new SuretyError("not_found", "The console is not built. Run `npm run build`.");
    })
    .get(
      "/console/assets/:name{[\\w-]+\\.(?:js|css|svg)}",
      async (http) =>
        (await serve(http, `assets/${http.req.param("name")}`, "max-age=31536000, immutable")) ??
        http.notFound(),
    );
}

async function serve(http: Context, path: string, caching: string): Promise<Response | undefined> {
  const content = await readFile(new URL(path, FILES)).catch(() => undefined);
  if (!content) return undefined;
  return http.body(content, 200, {
    "content-type": getMimeType(path) ?? "application/octet-stream",
    "cache-control": caching,
    "content-security-policy": POLICY,
    "cross-origin-opener-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  });
}
