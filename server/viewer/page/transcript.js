// A recording's entries as cells and notes. Only the last stretch of a long one is kept.
import { Cell } from "./cell.js";
import { element } from "./dom.js";
import { markdown } from "./markdown.js";

const heaviest = 40_000_000;

// Roughly the bytes that an entry costs the browser, once it is laid out.
function weight({ kind, text, code, png }) {
  const fixed = kind === "output" ? 1000 : 20_000;
  return fixed + 20 * (text ?? code ?? "").length + 2 * (png ?? "").length;
}

export class Transcript {
  node = element("div.transcript");
  dropped = 0; // Entries before the first that is kept.
  #entries = [];
  #weight = 0;
  #drawn = 0;
  #cells = new Map(); // By number.
  #cell = null; // Takes the results that follow.

  get length() {
    return this.dropped + this.#entries.length;
  }

  add(entry) {
    this.#entries.push(entry);
    this.#weight += weight(entry);
    if (this.#weight > heaviest) this.#dropOldest();
  }

  // Apart from add(), so that nothing is built for entries that are dropped while catching up.
  draw() {
    if (this.#drawn === 0) {
      this.node.replaceChildren();
      this.#cells.clear();
      this.#cell = null;
    }
    while (this.#drawn < this.#entries.length) this.#drawEntry(this.#entries[this.#drawn++]);
  }

  // Decides what the last cell shows while it has no ending.
  set live(live) {
    this.#cell?.setRunning(live);
  }

  // A good part at once, since all the rest is then drawn again. Whole cells, if that leaves any.
  #dropOldest() {
    let count = 0;
    for (let left = this.#weight; left > 0.75 * heaviest && count < this.#entries.length - 1; ) {
      left -= weight(this.#entries[count++]);
    }
    const opens = ({ kind }) => kind === "note" || kind === "cell";
    count += Math.max(0, this.#entries.slice(count).findIndex(opens));
    for (const entry of this.#entries.splice(0, count)) this.#weight -= weight(entry);
    this.dropped += count;
    this.#drawn = 0;
  }

  #drawEntry(entry) {
    switch (entry.kind) {
      case "note":
        return this.node.append(element("section.note", markdown(entry.text)));
      case "cell":
        return this.#cells.set(entry.number, this.#begin(entry));
      case "notice":
        // After the ending it is about something else, such as an undo.
        if (this.#cell?.ended) return this.node.append(element("p.notice", entry.text));
        return (this.#cell ?? this.#begin()).notice(entry);
      case "output":
      case "plot":
      case "refusal":
        return (this.#cell ?? this.#begin())[entry.kind](entry);
      case "ending":
        return this.#cell?.ending(entry);
      case "restart":
        this.#leaveCell();
        return this.#mark("Restarted: earlier variables are gone");
      case "rollback":
        for (const number of entry.cells) this.#cells.get(number)?.rollBack();
        return this.#mark(rollbackText(entry.cells));
      case "closed":
        return this.#mark("Session closed");
    }
  }

  #begin(entry) {
    this.#leaveCell();
    this.#cell = new Cell(entry);
    this.node.append(this.#cell.node);
    return this.#cell;
  }

  #leaveCell() {
    this.#cell?.setRunning(false);
    this.#cell = null;
  }

  #mark(text) {
    this.node.append(element("p.mark", text));
  }
}

function rollbackText(cells) {
  if (cells.length === 0) return "Rolled back";
  return `Rolled back ${cells.length === 1 ? "cell" : "cells"} ${cells.join(", ")}`;
}
