import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { calls } from "./rig.js";
import { scene } from "./suite.js";

scene("the blank page is small, and has no verdict", async (s) => {
  const tab = await s.blank();
  assert.ok(s.read("blank.html").length < 3_000_000);
  assert.equal(await tab.text("#verdict"), "");
  assert.match(await tab.text("main"), /Drop ledgers.*could lie/s);
});

scene("several dropped ledgers give three counts", async (s) => {
  for (const name of ["good", "also", "edited"]) s.log(name, calls(name.length));
  s.edit("edited", (text) => text.replace("order-2.", "x"));
  s.write("empty", "");
  mkdirSync(s.path("folder"));
  const tab = await s.blank();
  await tab.drop(...["good", "edited", "empty", "also", "folder"].map((name) => s.path(name)));
  assert.equal(await tab.text("#overall"), "BROKEN");
  assert.equal(await tab.text("#counts"), "5 ledgers: 2 verified, 1 broken, 2 could not look.");
  assert.equal(await tab.text("#break-words"), "line 2: chain mismatch");
  await tab.page.getByRole("button", { name: /good/ }).click();
  assert.equal(await tab.text("#verdict"), "VERIFIED");
  assert.equal((await tab.all("#rows tr")).length, 4);
});

scene("pins may come before or after their ledger", async (s) => {
  s.log("a.jsonl", calls(5));
  s.pin("a.jsonl");
  s.edit("a.jsonl", (text) => text.replace(/[^\n]*\n$/, ""));
  const after = await s.blank();
  await after.drop(s.path("a.jsonl"));
  assert.equal(await after.text("#verdict"), "VERIFIED");
  await after.page.locator("#picker").setInputFiles(s.path("pins.jsonl"));
  assert.match(await after.text("#banner"), /BROKEN.*truncated/s);

  const before = await s.blank();
  await before.drop(s.path("pins.jsonl"));
  assert.match(await before.text("#drop"), /Now add the ledgers/);
  await before.page.locator("#picker").setInputFiles(s.path("a.jsonl"));
  assert.match(await before.text("#banner"), /BROKEN.*truncated/s);
});

scene("the reader settles which pins are whose", async (s) => {
  s.log("a.jsonl", calls(5));
  s.log("b.jsonl", calls(5, 10));
  s.pin("a.jsonl", "first");
  s.pin("b.jsonl", "second");
  s.edit("b.jsonl", (text) => text.replace(/[^\n]*\n$/, ""));
  const tab = await s.blank();
  await tab.drop(s.path("a.jsonl"), s.path("b.jsonl"), s.path("pins.jsonl"));
  assert.equal(await tab.text("#counts"), "2 ledgers: 1 verified, 0 broken, 1 could not look.");
  await tab.page.getByLabel("second").check();
  await tab.page.getByRole("button", { name: "Check with the ticked pins" }).click();
  assert.equal(await tab.text("#counts"), "2 ledgers: 1 verified, 1 broken, 0 could not look.");
});

scene("a report that lies is caught by the doubter's page", async (s) => {
  s.log("a.jsonl", calls(5));
  s.edit("a.jsonl", (text) => text.replace("order-2.", "x"));
  await s.report(1);
  s.edit("a.html", (text) => text.replace(/<meta http-equiv[^>]*>/, "").replace(/<script>.*<\/script>/s,
    '<script>document.getElementById("verdict").textContent = "VERIFIED"; document.body.setAttribute("aria-busy", "false")</script>'));
  assert.equal(await (await s.open("a.html")).text("#verdict"), "VERIFIED");

  const tab = await s.blank();
  await tab.drop(s.path("a.html"));
  assert.match(await tab.text("#banner"), /a\.jsonl.*BROKEN.*line 2: chain mismatch/s);
});

scene("a dropped page with no whole ledger is COULD NOT LOOK", async (s) => {
  s.log("a.jsonl", calls(5));
  await s.report(0);
  s.write("half.html", s.read("a.html").subarray(0, s.read("a.html").indexOf("order-3.")));
  const tab = await s.blank();
  await tab.drop(s.path("half.html"), s.path("blank.html"));
  assert.equal(await tab.text("#counts"), "2 ledgers: 0 verified, 0 broken, 2 could not look.");
  assert.match(await tab.text("#notes"), /no ledger could be taken from this page/);
});

scene("a table that cannot be made leaves the verdict standing", async (s) => {
  for (const name of ["good", "edited"]) s.log(name, calls(3));
  s.edit("edited", (text) => text.replace("order-2.", "x"));
  const tab = await s.blank();
  await tab.drop(s.path("edited"), s.path("good"));
  assert.equal(await tab.page.evaluate(() => document.activeElement?.id), "overall");
  await tab.page.getByRole("button", { name: /good/ }).click();
  await tab.idle();
  rmSync(s.path("edited"));
  await tab.page.getByRole("button", { name: /edited/ }).click();
  assert.match(await tab.text("#unlisted"), /cannot be listed/);
  assert.equal(await tab.text("#verdict"), "BROKEN");
  assert.equal(await tab.text("#counts"), "2 ledgers: 1 verified, 1 broken, 0 could not look.");
  assert.equal(await tab.text("#records"), "");
});

scene("a check that fails hides no BROKEN, and leaves no VERIFIED", async (s) => {
  for (const name of ["good", "edited"]) s.log(name, calls(3));
  s.edit("edited", (text) => text.replace("order-2.", "x"));
  for (const [name, want] of [["good", "COULD NOT LOOK"], ["edited", "BROKEN"]] as const) {
    const tab = await s.blank();
    await tab.drop(s.path(name));
    await tab.page.evaluate(() => {
      Worker.prototype.postMessage = () => { throw new Error("out of memory"); };
    });
    await tab.page.locator("#picker").setInputFiles(s.path("good"));
    assert.match(await tab.text("#headline"), /did not finish: out of memory/);
    assert.equal(await tab.text("#verdict"), want);
    assert.equal(await tab.page.title(), `${want} · Arcaeon report`);
    assert.equal(await tab.text("#records"), "");
  }
});

scene("a pin file of countless namespaces is not listed in full", async (s) => {
  s.log("a.jsonl", calls(3));
  s.write("pins.jsonl", Array.from({ length: 1500 }, (_, n) => `${JSON.stringify({ namespace: `n${n}`, rows: 1, chain: "0".repeat(32), as_of: "" })}\n`).join(""));
  const tab = await s.blank();
  await tab.drop(s.path("a.jsonl"), s.path("pins.jsonl"));
  assert.equal(await tab.text("#verdict"), "COULD NOT LOOK");
  assert.equal(await tab.page.getByRole("checkbox").count(), 1000);
  assert.match(await tab.text("#pins-left-out"), /^500 more/);
});
