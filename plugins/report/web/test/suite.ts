import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { Folder, launch, Tab } from "./rig.js";

const browser = await launch();
after(() => browser.close());

/** One test's folder and tabs. */
export class Scene extends Folder {
  readonly tabs: Tab[] = [];

  async open(name: string, options?: BrowserContextOptions): Promise<Tab> {
    const tab = await Tab.open(browser, this.path(name), options);
    this.tabs.push(tab);
    return tab;
  }

  /** Reports on a.jsonl, and requires the verb and the page to say what verify does. */
  async report(exit: number, ...flags: string[]): Promise<Tab> {
    const printed = this.run(exit, ["verify", "a.jsonl", ...flags]);
    assert.equal(this.run(exit, ["report", "a.jsonl", ...flags, "-o", "a.html"]), printed);
    const tab = await this.open("a.html");
    const { verdict, first_break: firstBreak } = JSON.parse(printed) as { verdict: string; first_break: string | null };
    assert.equal(await tab.text("#verdict"), verdict);
    assert.equal(await tab.text("#break-words"), firstBreak ?? "");
    assert.equal(await tab.page.locator("#printed").textContent(), printed);
    return tab;
  }

  async blank(): Promise<Tab> {
    this.run(0, ["report", "--blank", "-o", "blank.html"]);
    return (await this.open("blank.html")).idle();
  }
}

/** A test that also fails if a page throws, logs or asks for anything. */
export function scene(name: string, body: (s: Scene) => Promise<void>): void {
  void test(name, async () => {
    const s = new Scene();
    try {
      await body(s);
      assert.deepEqual(s.tabs.flatMap((tab) => tab.faults), []);
    } finally {
      await Promise.all(s.tabs.map((tab) => tab.page.close()));
    }
  });
}
