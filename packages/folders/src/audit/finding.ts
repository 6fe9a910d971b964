export type FindingKind = "answers" | "readsTests" | "detectsTests" | "equality" | "tampering";

/** What one rule saw in one version of a file. `key` stays the same when the code only moves. */
export type Sighting = { kind: FindingKind; line: number; key: string; message: string };

/** `more` stands for findings of any kind and file that a long list leaves out. */
export type Finding = { id: string; kind: FindingKind | "more"; path: string; line: number; message: string };
