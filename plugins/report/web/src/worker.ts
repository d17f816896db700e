// The worker runs the verifier, so that the page never freezes. It holds the
// files, and checks nothing itself.
import { unescapeBytes } from "./escapes";
import type { Reply, Request } from "./protocol";

/** Go's glue, which precedes this script. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Reading a dropped file costs much the same for any size up to this. */
const WINDOW = 4 << 20;
const PROGRESS_INTERVAL = 250;

type Bytes = Uint8Array<ArrayBuffer>;

const dropped = new Map<number, Blob>();
const refused = new Map<number, string>();
const embedded = new Map<number, Bytes[]>();
let last: { file: number; start: number; bytes: Bytes } | undefined;
let progressDue = 0;

/** Returns some of a file from offset on, which is nothing only at its end. */
function bytesFrom(file: number, offset: number): Bytes {
  const blob = dropped.get(file);
  if (blob === undefined) {
    for (const part of embedded.get(file) ?? []) {
      if (offset < part.length) return part.subarray(offset);
      offset -= part.length;
    }
    return new Uint8Array();
  }
  if (last?.file !== file || offset <= last.start || offset >= last.start + last.bytes.length) {
    last = { file, start: offset, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(offset, offset + WINDOW))) };
  }
  return last.bytes.subarray(offset - last.start);
}

/** What internal/verifier sees. It fills in answer. */
const bridge = {
  answer: (_request: string): string => JSON.stringify({ error: "the verifier did not start" }),

  /** Returns bytes, or why there are none. */
  read(file: number, offset: number, length: number): Bytes | string {
    if (performance.now() > progressDue) {
      progressDue = performance.now() + PROGRESS_INTERVAL;
      reply({ progress: offset });
    }
    try {
      return refused.get(file) ?? bytesFrom(file, offset).subarray(0, length);
    } catch {
      return "the browser could not read it: it is a folder, or it was changed or moved after it was added; add a copy of the file";
    }
  },
};

async function start(verifier: string): Promise<void> {
  const text = atob(verifier);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const wasm = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(wasm, go.importObject);
  Object.assign(globalThis, { arcaeon: bridge });
  void go.run(instance);
}

async function serve(request: Request): Promise<Reply> {
  switch (request.ask) {
    case "start":
      await start(request.verifier);
      return { result: null };
    case "append":
      embedded.set(request.file, [...(embedded.get(request.file) ?? []), unescapeBytes(request.escaped)]);
      return { result: null };
    case "hold":
      if (typeof request.content === "string") refused.set(request.file, request.content);
      else dropped.set(request.file, request.content);
      return { result: null };
    case "save":
      return { result: new Blob(embedded.get(request.file), { type: "application/octet-stream" }) };
    default: {
      progressDue = performance.now() + PROGRESS_INTERVAL;
      const answer: string | undefined = bridge.answer(JSON.stringify(request));
      return answer === undefined ? { error: "the verifier stopped, probably for lack of memory" } : (JSON.parse(answer) as Reply);
    }
  }
}

function reply(message: Reply): void {
  postMessage(message);
}

let queue = Promise.resolve();
addEventListener("message", (event: MessageEvent<Request>) => {
  queue = queue.then(() => serve(event.data)).then(reply, (error: unknown) => reply({ error: String(error) }));
});
