import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { calls } from "./rig.js";
import { scene } from "./suite.js";

scene("search, filters, counts and the chart agree", async (s) => {
  s.log("a.jsonl", calls(300));
  await s.report(0);
  const tab = await s.open("a.html", { timezoneId: "Asia/Kolkata" });
  const { page } = tab;
  assert.deepEqual(await tab.all(".tallies li"), ["search 200", "refund 100", "ok 270", "error 30"]);
  await page.getByRole("button", { name: "refund 100" }).click();
  await tab.idle();
  await page.locator("#status").selectOption({ label: "error (30)" });
  assert.match(await tab.text("#showing"), /1 to 10 of 10 that match, among 300 lines/);
  await page.getByRole("searchbox").fill("REFUND order-90.");
  assert.deepEqual(await tab.all("#rows .line"), ["90"]);
  await page.getByRole("searchbox").fill("nowhere");
  assert.equal(await tab.text("#showing"), "No line matches.");

  await page.getByRole("button", { name: "Clear" }).click();
  await tab.idle();
  await page.locator("#bars .column").nth(1).click();
  assert.deepEqual(await tab.all("#rows .line"), ["5", "6", "7", "8", "9"]);
  assert.equal(await page.locator("#from").inputValue(), "2026-03-01T09:05");
});

scene("the keyboard alone pages, opens a row and comes back", async (s) => {
  s.log("a.jsonl", [...calls(150), { tool: "big", args: { id: "12345678901234567891", list: [1, 2] } }]);
  const tab = await s.report(0);
  const press = async (key: string) => {
    await tab.page.keyboard.press(key);
    await tab.idle();
  };
  const tabTo = async (selector: string) => {
    for (let presses = 0; (await tab.page.locator(`${selector}:focus`).count()) === 0; presses++) {
      assert.ok(presses < 100, `Tab never reaches ${selector}`);
      await press("Tab");
    }
  };
  await tabTo("#next");
  await press("Enter");
  await tabTo('[aria-label="Open line 150"]');
  await press("Enter");
  assert.equal(await tab.text("#opened-title"), "Line 150");
  await press("Shift+Tab");
  await press("Enter");
  assert.match(await tab.text("#opened-fields"), /big.*"id": "12345678901234567891"/s);
  assert.equal(await tab.text("#opened-text"), s.read("a.jsonl").toString().trim().split("\n").at(-1));
  await press("Escape");
  await tab.page.locator('[aria-label="Open line 151"]:focus').waitFor();
});

scene("row text is only text", async (s) => {
  const hostile = ["</script><script>alert(1)</script>", "<!--<script>", '<img src="x" onerror="alert(2)">', "abc\u202efed\u0007", "<!-- files -->"];
  const name = '<i title="x">\u202e.exe';
  s.log(name, hostile.map((text) => ({ tool: text, status: text, [text]: text })));
  s.edit(name, (text) => `${text}</script><h1>not a row</h1>\n`);
  s.run(1, ["report", name, "-o", "a.html"]);
  const tab = await s.open("a.html");
  assert.deepEqual((await tab.all("#rows .tool")).slice(0, 5), hostile.map((text) => text.replace("\u202e", "\\u202e").replace("\u0007", "\\a")));
  for (let line = 1; line <= 6; line++) {
    await tab.page.getByLabel(`Open line ${line}`).click();
    assert.doesNotMatch(await tab.text("body") + await tab.page.title(), /\u202e/);
    assert.equal(await tab.page.locator("img, main script, dialog script, main h1, dialog h1, i[title]").count(), 0);
    await tab.page.getByRole("button", { name: "Close" }).click();
  }
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.page.getByText("Save the ledger", { exact: true }).click()]);
  assert.match(download.suggestedFilename(), /^[\w .]+\.jsonl$/);
});

scene("the policy stops the page and its worker from using the network", async (s) => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).on("connection", () => connections++).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const tab = await s.blank();
  const [worker] = tab.page.workers();
  assert.ok(worker);
  const fetches = (target: string) => fetch(target, { mode: "no-cors" }).then(() => true, () => false);
  assert.deepEqual([await tab.page.evaluate(fetches, url), await worker.evaluate(fetches, url)], [false, false]);
  await tab.page.evaluate((src) => Object.assign(new Image(), { src }).decode().catch(() => {}), url);
  assert.equal(connections, 0);
  assert.match(tab.faults.splice(0).join(), /Content Security Policy/);
  s.tabs.length = 0; // more such messages may follow
  await tab.page.close();
});

scene("it fits a phone, follows dark mode, and prints whole and light", async (s) => {
  s.log("a.jsonl", [...calls(80), { tool: "x".repeat(500), status: "y".repeat(500), note: "z".repeat(5000) }]);
  s.pin("a.jsonl", "n".repeat(200));
  await s.report(0, "--witness", "pins.jsonl");
  const { page } = await (await s.open("a.html", { viewport: { width: 320, height: 640 }, colorScheme: "dark" })).idle();
  const overflow = (selector: string) => page.locator(selector).evaluate((e) => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]);
  const background = () => page.locator("body").evaluate((e) => Number(/\d+/.exec(getComputedStyle(e).backgroundColor)));
  assert.equal((await overflow("html"))[0], 0);
  assert.equal((await overflow("#scroller"))[0], 0);
  assert.ok((await background()) < 50);
  await page.setViewportSize({ width: 720, height: 1000 });
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await overflow("#scroller"), [0, 0]);
  assert.equal(await background(), 255);
  assert.equal(await page.locator("#trust-report").isVisible(), true);
});
