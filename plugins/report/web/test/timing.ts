// timing PAGE [LEDGER]: opens a report, or a blank page that is then given LEDGER,
// and prints as JSON how many seconds its steps took. cmd/bench runs it.
import { launch, Tab } from "./rig.js";
import { pathToFileURL } from "node:url";

const [path = "", ledger] = process.argv.slice(2);
const browser = await launch();
const tab = new Tab(await browser.newPage());
const { page } = tab;
await page.addInitScript(() => {
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) Reflect.set(window, "longest", Math.max(duration, Reflect.get(window, "longest") ?? 0));
  }).observe({ type: "longtask" });
});

/** Polls on each frame, which the locators' waits are too coarse for. */
async function seconds(start: number, selector: string): Promise<number> {
  await page.evaluate((wanted) => new Promise<void>((resolve) => {
    const look = () => (document.querySelector(wanted) === null ? requestAnimationFrame(look) : resolve());
    look();
  }), selector);
  return (performance.now() - start) / 1000;
}

const IDLE = 'body[aria-busy="false"]';
let start = performance.now();
await page.goto(pathToFileURL(path).href);
if (ledger !== undefined) {
  await tab.idle();
  start = performance.now();
  await page.locator("#picker").setInputFiles(ledger);
}
const verdict = await seconds(start, "#banner:not(.busy)");
const table = await seconds(start, IDLE);
start = performance.now();
await page.getByRole("searchbox").fill("Refund weather");
const search = await seconds(start, IDLE);
const freeze = (await page.evaluate(() => (Reflect.get(window, "longest") as number | undefined) ?? 0)) / 1000;
console.log(JSON.stringify({ word: await tab.text("#verdict"), verdict, table, search, freeze }));
await browser.close();
