// sdk_client.cjs SDK MODE URL ARGUMENTS...: calls `send` with each JSON argument, and prints what it saw.
const [sdk, mode, url, ...calls] = process.argv.slice(2);
const info = { name: "sdk-test", version: "1" };
const patience = { timeout: 240_000 };
const requestInit = { headers: { Authorization: `Bearer ${process.env.SANDCELL_TOKEN}` } };

const sdks = {
  v1() {
    const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
    const client = new Client(info);
    const transports = {
      ...require("@modelcontextprotocol/sdk/client/sse.js"),
      ...require("@modelcontextprotocol/sdk/client/streamableHttp.js"),
    };
    return { client, transports, call: (params) => client.callTool(params, undefined, patience) };
  },
  v2() {
    const { Client, ...transports } = require("@modelcontextprotocol/client");
    const pinned = { versionNegotiation: { mode: { pin: mode } } };
    const client = new Client(info, mode === "legacy" ? {} : pinned);
    return { client, transports, call: (params) => client.callTool(params, patience) };
  },
};

async function main() {
  const { client, transports, call } = sdks[sdk]();
  const kind = url.endsWith("/sse") ? "SSEClientTransport" : "StreamableHTTPClientTransport";
  const errors = [];
  client.onerror = (error) => errors.push(String(error));
  await client.connect(new transports[kind](new URL(url), { requestInit }), patience);
  const { tools } = await client.listTools();
  const results = [];
  for (const text of calls) results.push(await call({ name: "send", arguments: JSON.parse(text) }));
  console.log(JSON.stringify({ tools, results, errors }));
  await client.close();
}

main();
