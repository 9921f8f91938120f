/** The worker's entry point. It is bundled into a classic script of its own. */
import type { WorkerRequest } from "./protocol";
import { serve } from "./service";

const take = serve((answer, transfer) => postMessage(answer, { transfer }));
addEventListener("message", (event: MessageEvent<WorkerRequest>) => take(event.data));
