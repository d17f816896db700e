// client WIDTH (URL | COMMAND...): makes the tool calls on stdin, one JSON object
// a line, WIDTH at a time, with the official client. It prints the tools' names
// and then each result, in the order of the calls.
import { text } from "node:stream/consumers";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

const [width, target, ...args] = process.argv.slice(2);
if (width === undefined || target === undefined) {
  throw new Error("usage: client WIDTH (URL | COMMAND...)");
}
const calls = (await text(process.stdin)).trim().split("\n").map((line) => JSON.parse(line) as Call);

const client = new Client({ name: "interop", version: "1" });
await client.connect(
  target.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(target))
    : new StdioClientTransport({ command: target, args, env: process.env as Record<string, string> }),
);

// Having listed the tools, the client holds each result against its output schema.
const { tools } = await client.listTools();
const results: unknown[] = [];
const remaining = calls.entries();
await Promise.all(
  Array.from({ length: Number(width) }, async () => {
    for (const [i, call] of remaining) {
      results[i] = await client.callTool(call);
    }
  }),
);
await client.close();
console.log([tools.map((tool) => tool.name), ...results].map((value) => JSON.stringify(value)).join("\n"));
