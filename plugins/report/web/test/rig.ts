// What the tests, the timing and the screenshots share. $ARCAEON is the program,
// and has the plugin; $CHROMIUM is the browser, if it is not on PATH.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

export function launch(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  if (executablePath === undefined) throw new Error("install chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}

/** A folder in which arcaeon is run. It goes when the process ends. */
export class Folder {
  readonly #root = mkdtempSync(join(tmpdir(), "report-"));

  constructor() {
    folders.push(this.#root);
  }

  path(name: string): string {
    return join(this.#root, name);
  }

  read(name: string): Buffer {
    return readFileSync(this.path(name));
  }

  write(name: string, content: string | Buffer): void {
    writeFileSync(this.path(name), content);
  }

  edit(name: string, change: (text: string) => string): void {
    const before = this.read(name).toString();
    if (change(before) === before) throw new Error(`the edit leaves ${name} as it is`);
    this.write(name, change(before));
  }

  /** Runs arcaeon, and requires that exit code. */
  run(exit: number, args: string[], input = ""): string {
    const result = spawnSync(process.env.ARCAEON ?? "arcaeon", args, { cwd: this.#root, input, encoding: "utf8", maxBuffer: 1 << 30 });
    if (result.status !== exit) throw new Error(`arcaeon ${args.join(" ")}: exit ${result.status}, not ${exit}\n${result.error ?? result.stderr}`);
    return result.stdout;
  }

  log(name: string, rows: object[]): void {
    this.run(0, ["log", name, "--stream"], rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }

  pin(name: string, namespace = "agent", pins = "pins.jsonl"): void {
    this.run(0, ["pin", name, "--witness", pins, "--ns", namespace]);
  }
}

const folders: string[] = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** Rows a minute apart. Every third is a refund, and every tenth has failed. */
export function calls(count: number, from = 0): object[] {
  return Array.from({ length: count }, (_, i) => from + i + 1).map((n) => ({
    ts: new Date(Date.UTC(2026, 2, 1, 9, n)).toISOString(),
    tool: n % 3 === 0 ? "refund" : "search", status: n % 10 === 0 ? "error" : "ok", order: `order-${n}.`,
  }));
}

/** A page, and whatever it did that it should not. */
export class Tab {
  readonly page: Page;
  readonly faults: string[] = [];

  constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.faults.push(`threw ${error.message}`));
    page.on("console", (message) => this.faults.push(`logged ${message.text()}`));
    page.on("dialog", (dialog) => void dialog.dismiss().then(() => this.faults.push(`showed ${dialog.message()}`)));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || this.faults.push(`asked for ${request.url()}`));
  }

  static async open(browser: Browser, path: string, options: BrowserContextOptions = {}): Promise<Tab> {
    const tab = new Tab(await browser.newPage(options));
    await tab.page.goto(pathToFileURL(path).href);
    return tab;
  }

  /** Waits until the page has no work left. */
  async idle(): Promise<this> {
    await this.page.locator('body[aria-busy="false"]').waitFor({ state: "attached" });
    return this;
  }

  /** Returns what a reader sees of an element, once the page is idle. */
  async text(selector: string): Promise<string> {
    await this.idle();
    const element = this.page.locator(selector);
    return (await element.isVisible()) ? element.innerText() : "";
  }

  async all(selector: string): Promise<string[]> {
    await this.idle();
    return (await this.page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  }

  /** Drags files from the desktop onto the page. */
  async drop(...files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data: { items: [], files, dragOperationsMask: 1 } });
    }
    await this.page.locator("#again:not([hidden])").waitFor({ state: "attached" });
    await this.idle();
  }
}
