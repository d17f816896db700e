import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { calls } from "./rig.js";
import { scene } from "./suite.js";

const PINS = ["--witness", "pins.jsonl"];

scene("an intact ledger with no pin", async (s) => {
  s.log("a.jsonl", calls(30));
  const tab = await s.report(0);
  assert.deepEqual(await tab.all("#facts dd"), ["30", "None", "Not checked", "All 30"]);
  assert.match(await tab.text("#limits"), /Truncation was not checked/);
  assert.match(await tab.text("#trust-report"), /could lie/);
});

scene("a pin covers only the rows up to it", async (s) => {
  s.log("a.jsonl", calls(20));
  s.pin("a.jsonl");
  s.log("a.jsonl", calls(5, 20));
  const tab = await s.report(0, ...PINS);
  assert.deepEqual(await tab.all("#facts dd"), ["25", "None", "Checked, up to the pin", "Rows 21 to 25"]);
  assert.deepEqual(await tab.all("tr.is-unpinned .line"), ["21", "22", "23", "24", "25"]);
  assert.match(await tab.text("#limits"), /They came with the ledger/);
});

scene("an edited ledger, and the jump to its break", async (s) => {
  s.log("a.jsonl", calls(400));
  s.edit("a.jsonl", (text) => text.replace("order-250.", "order-999."));
  const tab = await s.report(1);
  await tab.page.getByRole("searchbox").fill("order-7.");
  await tab.page.getByRole("button", { name: "Go to the first break" }).click();
  assert.match(await tab.text("tr:focus-within"), /^250.*Break.*chain mismatch.*order-999/s);
  assert.match(await tab.text("#showing"), /201 to 300 of 400 lines/);
  assert.equal(await tab.page.locator("#bars .has-break").count(), 1);
});

scene("a ledger truncated against its pin", async (s) => {
  s.log("a.jsonl", calls(10));
  s.pin("a.jsonl");
  s.edit("a.jsonl", (text) => text.replace(/[^\n]*\n$/, ""));
  const tab = await s.report(1, ...PINS);
  assert.match(await tab.text("#banner"), /fewer rows.*truncated: 10 rows were pinned, but the ledger has 9/s);
  await s.report(0);
});

scene("pins that cannot be compared are no pass", async (s) => {
  s.log("a.jsonl", calls(3));
  s.log("b.jsonl", calls(4, 10));
  s.pin("a.jsonl", 'é "a" 100%');
  s.pin("b.jsonl", "b");
  await s.report(3, ...PINS);
  await s.report(3, ...PINS, "--ns", "c");
  await s.report(0, ...PINS, "--ns", 'é "a" 100%');
  s.edit("pins.jsonl", (text) => text.replace('"rows": 3', '"rows": 2'));
  assert.match(await (await s.report(3, ...PINS, "--ns", "b")).text("#notes"), /does not match its own digest/);
});

scene("an empty ledger, and a file that is none", async (s) => {
  s.write("a.jsonl", "");
  const tab = await s.report(3);
  assert.match(await tab.text("#headline"), /no rows/);
  assert.equal(await tab.text("#records"), "");
  s.write("a.jsonl", Buffer.from(Array.from({ length: 2000 }, (_, i) => (i * 7) % 256)));
  assert.match(await (await s.report(1)).text("#headline"), /may not be a ledger/);
});

scene("an edit to the data inside the page", async (s) => {
  s.log("a.jsonl", calls(10));
  s.pin("a.jsonl");
  await s.report(0, ...PINS);
  s.write("cut.html", s.read("a.html"));
  s.edit("a.html", (text) => text.replace("order-4.", "order-5."));
  assert.match(await (await s.open("a.html")).text("#banner"), /BROKEN.*line 4: chain mismatch/s);
  s.edit("cut.html", (text) => text.replace(/[^\n]*order-10\.[^\n]*\n/, ""));
  assert.match(await (await s.open("cut.html")).text("#banner"), /BROKEN.*truncated/s);
});

scene("the file holds no verdict", async (s) => {
  s.log("a.jsonl", calls(10));
  s.pin("a.jsonl");
  await s.report(0, ...PINS);
  const page = s.read("a.html");
  s.write("half.html", page.subarray(0, page.indexOf("order-6.")));
  for (const tab of [await s.open("a.html", { javaScriptEnabled: false }), await s.open("half.html")]) {
    assert.equal(await tab.page.locator("#verdict").innerText(), "Not checked yet");
  }
});

scene("a verifier that cannot start gives no verdict", async (s) => {
  s.log("a.jsonl", calls(3));
  await s.report(0);
  s.edit("a.html", (text) => text.replace('id="verifier">H4sI', 'id="verifier">AAAA'));
  assert.match(await (await s.open("a.html")).text("#banner"), /COULD NOT LOOK.*did not finish/s);
});

scene("declared breaks, recovered and torn tails, and unfinished calls are marked", async (s) => {
  const hook = (event: string, id: string) => s.run(0, ["hook", "--ledger", "a.jsonl"],
    JSON.stringify({ hook_event_name: event, session_id: "s", tool_use_id: id, tool_name: "Bash", tool_input: { command: id } }));
  s.log("a.jsonl", calls(2));
  s.edit("a.jsonl", (text) => text.replace("order-1.", "erased"));
  s.run(0, ["declare", "a.jsonl", "--why", "personal data"]);
  hook("PreToolUse", "one");
  hook("PreToolUse", "two");
  hook("PostToolUse", "one");
  s.edit("a.jsonl", (text) => `${text}{"tool": "cra`);
  s.log("a.jsonl", calls(1));
  s.edit("a.jsonl", (text) => `${text}{"tool": "aga`);
  const tab = await s.report(3);
  for (const [mark, line] of [["declared", "1"], ["unfinished", "5"], ["recovered", "7"], ["torn", "9"]]) {
    assert.deepEqual(await tab.all(`tr.is-${mark} .line`), [line], mark);
  }
  assert.ok((await tab.all("#tools li")).includes("Bash 2"));
  await tab.page.getByRole("button", { name: "Unfinished call: 1" }).click();
  assert.deepEqual(await tab.all("#rows .status"), ["unfinished"]);
  await s.report(1, "--strict");
});

scene("files are saved byte for byte, even from a page that went through Windows", async (s) => {
  s.log("plain.jsonl", [...calls(2), { note: "100% café %41 </script> <!-- 検索 😀".repeat(40_000) }]);
  const text = s.read("plain.jsonl").toString();
  s.pin("plain.jsonl");
  const forms: [number, Buffer][] = [
    [0, Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    [0, Buffer.from(`\ufeff${text}`, "utf16le")],
    [1, Buffer.concat([Buffer.from(`\n${text}`), Buffer.from(Array.from({ length: 256 }, (_, i) => i))])],
  ];
  for (const [exit, bytes] of forms) {
    s.write("a.jsonl", bytes);
    await s.report(exit, ...PINS);
    s.edit("a.html", (page) => `\ufeff${page.replaceAll("\n", "\r\n")}`);
    const { page } = await (await s.open("a.html")).idle();
    for (const [label, name] of [["Save the ledger", "a.jsonl"], ["Save the pins", "pins.jsonl"]] as const) {
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: label }).click()]);
      assert.equal(download.suggestedFilename(), name);
      assert.ok(readFileSync(await download.path()).equals(s.read(name)), name);
    }
  }
});
