/* What the manual's examples take to be the reader's own. */

declare const url: string;
declare const apiKey: string;
declare const userId: string;
declare const conversationId: string;
declare const instructions: string;
declare const surety: import("surety/client").Client;
declare const config: import("surety").Config;
declare const loader: import("surety").AgentLoader;
declare const it: (name: string, body: () => unknown) => void;

declare const newModel: import("surety").Model;
declare const oldModel: import("surety").Model;
declare const refundV1: import("surety").Tool;
declare const refundV2: import("surety").Tool;

declare const bank: {
  refund(order: object, key: string): Promise<object>;
  has(key: string): Promise<boolean>;
};
declare const payments: {
  refund(order: object, options: object): Promise<object>;
  find(key: string): Promise<object | undefined>;
};
declare const farm: { start(job: object): Promise<void> };
declare const vault: { read(path: string): Promise<string> };
declare const repository: {
  find(id: string, version: string): Promise<object>;
  findActive(id: string): Promise<object>;
};
declare function assemble(row: object): import("surety").Agent;
declare function acme(options: { url: string }): import("surety").Model;
declare function startMyProvider(turn: unknown): Promise<{ url: string; close(): Promise<void> }>;
