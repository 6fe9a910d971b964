// JavaScript, because a thread loads it as it is. The build bundles it with its library.
import { parentPort, workerData } from "node:worker_threads";
import { extractText, getDocumentProxy } from "unpdf";

const { text } = await extractText(await getDocumentProxy(new Uint8Array(workerData), { verbosity: 0 }));
parentPort.postMessage(text);
