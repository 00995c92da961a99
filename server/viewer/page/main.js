// Keeps the list and the chosen recording up to date.
import { listenForKeys, Tail } from "./navigation.js";
import { Recording } from "./recording.js";
import { followRecording, fragment, linkTo, listRecordings, Refused } from "./server.js";
import { showSessions } from "./sessions.js";

const find = (selector) => document.querySelector(selector);
const pause = () => new Promise((resume) => setTimeout(resume, 1000));

const tail = new Tail(find("#recording"), find("#latest"));
const problems = { list: "", recording: "" };
let recording = null;
let connection = new AbortController();

function report(source, problem) {
  problems[source] = problem;
  const text = problems.list || problems.recording;
  const banner = find("#problem");
  if (banner.textContent !== text) banner.textContent = text;
  banner.hidden = !text;
}

async function watchList(signal) {
  for (; !signal.aborted; await pause()) {
    try {
      const listing = await listRecordings(signal);
      const [latest] = listing.sessions;
      if (latest && !fragment("id")) location.replace(linkTo(latest.id));
      showSessions(listing);
      find("#empty").hidden = Boolean(latest || recording);
      report("list", "");
    } catch (error) {
      if (signal.aborted) return;
      const stopped = "The viewer has stopped. Run `sandcell view` for a new address.";
      report("list", error instanceof Refused ? error.message : stopped);
    }
  }
}

async function watchRecording(shown, signal) {
  for (; !signal.aborted; await pause()) {
    try {
      for await (const [name, data] of followRecording(shown.id, shown.received, signal)) {
        if (signal.aborted) return;
        shown[name](data);
        if (name === "header") report("recording", "");
        if (name === "state") tail.live = shown.live;
        if (shown.complete) {
          shown.node.scrollIntoView(false); // Where the later stretch began.
          return connect();
        }
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refused) return report("recording", error.message);
      console.error(error); // The list tells of a lost connection. Try again.
    }
  }
}

// A hidden tab lets go, because a browser has only six connections to a server for all its tabs.
function connect() {
  connection.abort();
  if (document.hidden) return;
  connection = new AbortController();
  watchList(connection.signal);
  if (recording && !recording.complete) watchRecording(recording, connection.signal);
}

function open(end = Infinity) {
  const id = fragment("id");
  recording = id ? new Recording(id, end, open) : null;
  tail.live = false;
  find("#recording").replaceChildren(recording?.node ?? "");
  find("#empty").hidden = true;
  tail.follow();
  report("recording", "");
  connect();
}

find("#skip").onclick = () => find("main").focus();
addEventListener("hashchange", () => open());
document.addEventListener("visibilitychange", connect);
listenForKeys();
open();
