// notes: a server on the official SDK. One tool honours its filters, one forgets
// "author", and one must never be called by a probe.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const notes = [{ author: "ann" }, { author: "bob" }, { author: "cy" }];
const reply = (value: unknown) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });
const listing = {
  annotations: { readOnlyHint: true },
  inputSchema: { author: z.string().optional(), limit: z.number().optional(), sort: z.string().optional() },
};

const server = new McpServer({ name: "notes", version: "1" });
server.registerTool("careful", listing, ({ author, limit }) =>
  reply(notes.filter((note) => !author || note.author === author).slice(0, limit && limit > 0 ? limit : 10)),
);
server.registerTool("forgetful", listing, ({ limit }) => reply(notes.slice(0, limit)));
server.registerTool("erase", {}, () => process.exit(1));
await server.connect(new StdioServerTransport());
