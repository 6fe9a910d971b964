const HEADER_BYTES = 24;
const FIELD_BYTES = 16;

/** About how much of the heap plain data takes. */
export function heapBytesOf(value: unknown): number {
  if (typeof value === "string") return HEADER_BYTES + value.length;
  if (typeof value !== "object" || value === null) return 0;
  let bytes = HEADER_BYTES;
  for (const field of Object.values(value)) bytes += FIELD_BYTES + heapBytesOf(field);
  return bytes;
}
