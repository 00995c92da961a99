// One cell: its code, its results in order, and how it ended.
import { element, visible } from "./dom.js";
import { highlight } from "./highlight.js";
import { duration, timeOfDay } from "./wording.js";

const languages = new Map(Object.entries({ r: "R", python: "Python", sql: "SQL" }));

const statuses = {
  running: "Running",
  unfinished: "Unfinished",
  succeeded: "Done",
  failed: "Failed",
  interrupted: "Interrupted",
  died: "Interpreter died",
  abandoned: "Abandoned",
};

// Where the message of a failed cell starts: at Python's first traceback, or at the last error of
// R or SQL.
function startOfError(text) {
  const traceback = text.search(/^(?:Traceback \(most recent call last\):| {2}File "<cell )/m);
  if (traceback >= 0) return traceback;
  return [...text.matchAll(/^(?:\w+ ){0,3}\w*Error\b/gm)].at(-1)?.index ?? -1;
}

export class Cell {
  node = Object.assign(element("article.cell"), { tabIndex: -1 });
  #status = element("span.status");
  #duration = element("span.duration");
  #output = null; // The last block of text.
  #ended = false;

  // Without an entry, it holds results whose cell is not on the page.
  constructor(entry) {
    if (!entry) return;
    const name = entry.number === 0 ? "Start-up" : `Cell ${entry.number}`;
    const language = element("span.language", languages.get(entry.language) ?? entry.language);
    language.dataset.language = entry.language;
    const time = element("time", timeOfDay(entry.time));
    this.node.ariaLabel = name;
    this.node.append(
      element("header", language, element("span.name", name), time, this.#status, this.#duration),
      highlight(entry.code.trimEnd(), entry.language),
    );
  }

  get ended() {
    return this.#ended;
  }

  output({ text }) {
    if (this.node.lastChild !== this.#output?.parentNode) {
      this.#output = element("samp");
      this.node.append(element("pre.output", this.#output));
    }
    this.#output.append(visible(text));
  }

  plot({ png }) {
    const source = { src: `data:image/png;base64,${png}`, alt: "A plot" };
    this.node.append(element("figure", Object.assign(element("img"), source)));
  }

  notice({ text }) {
    this.node.append(element("p.notice", text));
  }

  refusal({ text }) {
    const reason = element("span", text.replace(/^sandbox: /, ""));
    const refusal = element("p.refusal", element("strong", "Refused by the sandbox"), reason);
    this.node.append(Object.assign(refusal, { tabIndex: -1 }));
  }

  ending({ status, duration_ms: milliseconds }) {
    this.#show(status);
    this.#ended = true;
    this.#duration.textContent = duration(milliseconds);
    if (status === "failed" && this.#output) this.#setErrorApart();
    this.#output = null;
  }

  // For a cell that has no ending so far.
  setRunning(running) {
    if (!this.#ended) this.#show(running ? "running" : "unfinished");
  }

  rollBack() {
    if (this.node.classList.contains("rolled-back")) return;
    this.node.classList.add("rolled-back");
    this.#status.before(element("span.tag", "Rolled back"));
  }

  #show(status) {
    this.node.dataset.status = status;
    this.#status.textContent = statuses[status];
  }

  #setErrorApart() {
    const text = this.#output.textContent;
    const start = startOfError(text);
    if (start < 0) return;
    const block = this.#output.parentNode;
    block.after(element("pre.output.error", element("samp", text.slice(start))));
    this.#output.textContent = text.slice(0, start);
    if (start === 0) block.remove();
  }
}
