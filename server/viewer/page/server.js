// What the page asks of `sandcell view`. The token and the chosen recording are in the URL's
// fragment, which the browser never sends.

export function fragment(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

export function linkTo(id) {
  return `#${new URLSearchParams({ token: fragment("token"), id })}`;
}

// The server's own words for why it said no.
export class Refused extends Error {}

async function get(path, signal) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(fragment("token"))}` };
  const response = await fetch(`/recordings/${path}`, { headers, signal });
  if (!response.ok) throw new Refused(await response.text());
  return response;
}

export async function listRecordings(signal) {
  return (await get("", signal)).json();
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const parts = piece.value.split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop();
    yield* parts;
  }
}

// Yields [name, data] for each event. EventSource would need the token in the URL.
export async function* followRecording(id, skip, signal) {
  let name = "";
  for await (const line of lines(await get(`${encodeURIComponent(id)}?skip=${skip}`, signal))) {
    if (line.startsWith("event: ")) name = line.slice("event: ".length);
    if (line.startsWith("data: ")) yield [name, JSON.parse(line.slice("data: ".length))];
  }
}
