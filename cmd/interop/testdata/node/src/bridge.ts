// bridge COMMAND...: serves one session of a stdio server over Streamable HTTP,
// on loopback, and prints its URL. It ends when its input does.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const [command, ...args] = process.argv.slice(2);
if (command === undefined) {
  throw new Error("usage: bridge COMMAND...");
}
const server = new StdioClientTransport({ command, args });
const http = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
server.onmessage = (message) => void http.send(message);
http.onmessage = (message) => void server.send(message);
await Promise.all([server.start(), http.start()]);

const listener = createServer((request, response) => void http.handleRequest(request, response));
listener.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`));
process.stdin.resume().on("end", () => void server.close().then(() => process.exit(0)));
