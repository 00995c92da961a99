// The list of recordings.
import { element } from "./dom.js";
import { fragment, linkTo } from "./server.js";
import { counted, dayAndTime, projectName } from "./wording.js";

const list = document.querySelector("#sessions");
const olderNote = document.querySelector("#older");
let drawn = "";

function item({ id, time, directory, session, live }) {
  const link = element(
    "a",
    element("span.title", projectName(directory) || id, session && element("span.session", session)),
    element("span.when", dayAndTime(time), live && element("span.badge.live", "Live")),
  );
  Object.assign(link, { href: linkTo(id), title: id });
  if (id === fragment("id")) link.setAttribute("aria-current", "page");
  return element("li", link);
}

export function showSessions({ sessions, older }) {
  // By their start, so that sessions which work side by side keep their places.
  const sorted = [...sessions].sort((a, b) => b.time - a.time || a.id.localeCompare(b.id));
  const wanted = JSON.stringify([sorted, older, location.hash]);
  if (wanted === drawn) return;
  drawn = wanted;

  const focused = list.querySelector(":focus")?.title;
  list.replaceChildren(...sorted.map(item));
  [...list.querySelectorAll("a")].find((link) => link.title === focused)?.focus();
  olderNote.hidden = older === 0;
  olderNote.textContent = `${counted(older, "older session")}: see “sandcell recordings”.`;
}
