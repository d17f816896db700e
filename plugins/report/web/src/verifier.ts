import type { Reply, Requests } from "./protocol";

/** worker.ts, compiled. The build fills it in. */
declare const WORKER_SOURCE: string;

/** The page's end of the worker. */
export class Verifier {
  readonly #worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })));
  readonly #waiting: { resolve: (result: never) => void; reject: (error: Error) => void }[] = [];
  #failure: Error | undefined;

  /** progress is told how many bytes of a file have been read. */
  constructor(progress: (bytes: number) => void) {
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) progress(data.progress);
      else if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.result as never);
    });
    this.#worker.addEventListener("error", (event) => {
      this.#failure = new Error(event.message || "the browser would not start it");
      for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
    });
  }

  ask<K extends keyof Requests>(ask: K, request: Requests[K][0]): Promise<Requests[K][1]> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#waiting.push({ resolve, reject });
      this.#worker.postMessage({ ask, ...request });
    });
  }
}
