import { z } from "zod";

/* The fields that every paged route shares. */

export const MAX_PAGE = 1000;

export const limit = z.coerce.number().int().min(1).max(MAX_PAGE).optional();
export const next = z.string().optional().describe("Present when more may follow: send it as `after`.");
