import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const writerIn = (dir) => (path, text) => {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
};
