import { unescapeBytes } from "./escapes";
import type { FileInfo } from "./protocol";
import type { Verifier } from "./verifier";

/** About the longest string that a browser has. */
const MAX_REPORT = 500 << 20;

/** Hands files to the verifier: those in a report, and those that the reader adds. */
export class Files {
  readonly #verifier: Verifier;
  #next = 0;
  /** Those that came out of a report, and so can be saved. */
  readonly embedded: FileInfo[] = [];

  constructor(verifier: Verifier) {
    this.#verifier = verifier;
  }

  /** Takes the files out of a page, as internal/page put them in. */
  async fromReport(page: Document): Promise<FileInfo[]> {
    const files: FileInfo[] = [];
    const sent: Promise<null>[] = [];
    for (const element of page.querySelectorAll<HTMLElement>("#files > [data-role]")) {
      const { name, role = "", strict, namespace } = element.dataset;
      const file = { id: this.#next++, name: attribute(name), role, strict: strict === "true", namespace: attribute(namespace) };
      for (const part of element.children) {
        sent.push(this.#verifier.ask("append", { file: file.id, escaped: part.textContent ?? "" }));
        if (sent.length % 8 === 0) await sent.at(-8); // lets the page breathe, and bounds the copies
      }
      files.push(file);
    }
    await Promise.all(sent);
    this.embedded.push(...files);
    return files;
  }

  /** Takes a ledger, a pin file or another report, none of whose code is run. */
  async fromReader(blob: File): Promise<FileInfo[]> {
    let content: Blob | string = blob;
    if (/\.html?$/i.test(blob.name)) {
      const text = blob.size <= MAX_REPORT ? await blob.text().catch(() => "") : "";
      const page = new DOMParser().parseFromString(text, "text/html");
      // The verifier follows the files, so a page that has it has all of them.
      if (page.querySelector("#files:has([data-role]) ~ #verifier") !== null) return this.fromReport(page);
      content = "no ledger could be taken from this page: it is blank, incomplete, over 500 MiB or no report; ask for the ledger itself";
    }
    const file = { id: this.#next++, name: blob.name, role: "", strict: false, namespace: "" };
    await this.#verifier.ask("hold", { file: file.id, content });
    return [file];
  }

  async save(file: FileInfo): Promise<void> {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await this.#verifier.ask("save", { file: file.id }));
    // The name is the other party's, and must not make the download a program.
    link.download = `${file.name.replace(/\.jsonl$/i, "").replace(/[^\p{L}\p{N}._ -]/gu, "_")}.jsonl`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}

function attribute(value = ""): string {
  return new TextDecoder().decode(unescapeBytes(value));
}
