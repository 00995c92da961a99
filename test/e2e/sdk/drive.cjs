// drive.cjs SDK BINARY ARGUMENTS...: calls `send` with each JSON argument, and prints what it saw.
const [sdk, command, ...calls] = process.argv.slice(2);
const info = { name: "sdk-test", version: "1" };
const patience = { timeout: 240_000 };

const sdks = {
  v1() {
    const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
    const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
    const client = new Client(info);
    const call = (params) => client.callTool(params, undefined, patience);
    return { client, call, Transport: StdioClientTransport };
  },
  v2() {
    const { Client } = require("@modelcontextprotocol/client");
    const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");
    const client = new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    const call = (params) => client.callTool(params, patience);
    return { client, call, Transport: StdioClientTransport };
  },
};

async function main() {
  const { client, call, Transport } = sdks[sdk]();
  await client.connect(new Transport({ command, args: ["serve"], env: process.env }), patience);
  const { tools } = await client.listTools();
  const results = [];
  for (const text of calls) results.push(await call({ name: "send", arguments: JSON.parse(text) }));
  console.log(JSON.stringify({ server: client.getServerVersion(), tools, results }));
  await client.close();
}

main();
