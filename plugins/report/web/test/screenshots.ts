// screenshots FOLDER: pictures of the page on a made-up ledger. readme.png is docs/report.png.
import { join } from "node:path";
import { Folder, launch, Tab } from "./rig.js";

const out = process.argv[2] ?? ".";
const folder = new Folder();
let seed = 7;
const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;

const TOOLS = ["search_orders", "search_orders", "search_orders", "read_ticket", "read_ticket", "read_ticket", "send_email", "send_email", "close_ticket", "refund"];
let time = Date.UTC(2026, 2, 2, 6);
function work(count: number): object[] {
  return Array.from({ length: count }, () => {
    const night = Math.abs(new Date(time).getUTCHours() - 13);
    time += 1000 * random(120 + 4 * night ** 2.4 | 0);
    const tool = TOOLS[random(TOOLS.length)];
    return {
      ts: new Date(time).toISOString().replace(".000", ""), tool, status: random(18) === 0 ? "error" : "ok",
      ticket: `T-${4100 + random(900)}`, ...(tool === "refund" ? { amount: 5 + random(200), currency: "EUR" } : { ms: 20 + random(700) }),
    };
  });
}

const LEDGER = "support-agent.jsonl";
folder.log(LEDGER, work(1180));
folder.pin(LEDGER, "support-agent");
folder.log(LEDGER, work(68));
folder.run(0, ["report", LEDGER, "--witness", "pins.jsonl", "-o", "good.html"]);
folder.write("copy.jsonl", folder.read(LEDGER));
folder.edit(LEDGER, (text) => text.replace(/("2026-03-03T14[^\n]*"amount": )\d+/, "$14"));
folder.run(1, ["report", LEDGER, "--witness", "pins.jsonl", "-o", "broken.html"]);
folder.run(0, ["report", "--blank", "-o", "blank.html"]);
folder.write("empty.jsonl", "");

const browser = await launch();
const open = async (name: string, width: number, colorScheme: "light" | "dark") =>
  (await Tab.open(browser, folder.path(name), { viewport: { width, height: 1150 }, colorScheme })).idle();
const shoot = async (tab: Tab, name: string, fullPage = true) => (await tab.idle()).page.screenshot({ path: join(out, name), fullPage });

const good = await open("good.html", 1180, "light");
await shoot(good, "readme.png", false);
await shoot(good, "good.png");
await good.page.pdf({ path: join(out, "print.pdf"), format: "A4", margin: { top: "12mm", bottom: "12mm", left: "12mm", right: "12mm" } });
await shoot(await open("broken.html", 375, "light"), "phone.png");
const broken = await open("broken.html", 1180, "dark");
await broken.page.locator("#to-break").click();
await shoot(broken, "broken.png");
await broken.page.keyboard.press("Enter");
await shoot(broken, "opened.png", false);
const blank = await open("blank.html", 1180, "light");
await shoot(blank, "blank.png", false);
await blank.drop(...[LEDGER, "copy.jsonl", "empty.jsonl", "pins.jsonl"].map((name) => folder.path(name)));
await shoot(blank, "several.png", false);
await browser.close();
