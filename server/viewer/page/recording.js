// One recording: what it is about, and its transcript.
import { button, element, visible } from "./dom.js";
import { step } from "./navigation.js";
import { Transcript } from "./transcript.js";
import { counted, dayAndTime, projectName } from "./wording.js";

export class Recording {
  live = false;
  #heading = element("header.about");
  #badge = element("span.badge");
  #cellCount = element("span");
  #refusalCount = button("button.refusals", "", () => step(".refusal", 1, { wrap: true }));
  #damage = element("span");
  #transcript = new Transcript();
  #cells = 0;
  #refusals = 0;
  #earlier;
  #end;

  // It stops after `end` entries. `open(end)` is asked to show another stretch instead.
  constructor(id, end, open) {
    this.id = id;
    this.#end = end;
    this.#earlier = button("button.more", "Show earlier cells", () =>
      open(this.#transcript.dropped),
    );
    this.#earlier.hidden = this.#refusalCount.hidden = true;
    const later = end < Infinity && button("button.more", "Show the latest", () => open(Infinity));
    this.node = element("div", this.#heading, this.#earlier, this.#transcript.node, later);
  }

  get received() {
    return this.#transcript.length;
  }

  get complete() {
    return this.received >= this.#end;
  }

  header({ time, directory, session, token, policy, placement }) {
    const name = projectName(directory);
    document.title = visible(`${name} · sandcell`);
    this.#heading.replaceChildren(
      element("h1", name, session && element("span.session", session), this.#badge),
      element(
        "p.facts",
        element("span", directory),
        placement && element("span", `placement ${placement}`),
        token && element("span", `token ${token}`),
        element("span", dayAndTime(time)),
        [this.#cellCount, this.#damage, this.#refusalCount],
      ),
      element("p.policy", element("strong", "Policy"), element("span", policy)),
    );
  }

  entry(entry) {
    if (entry.kind === "cell" && entry.number > 0) this.#cells++;
    if (entry.kind === "refusal") this.#refusals++;
    this.#transcript.add(entry);
    if (this.complete) this.#draw();
  }

  state({ live, unreadable }) {
    this.live = live;
    this.#badge.textContent = live ? "Live" : "Ended";
    this.#badge.classList.toggle("live", live);
    this.#cellCount.textContent = counted(this.#cells, "cell");
    this.#damage.textContent = unreadable ? counted(unreadable, "unreadable line") : "";
    this.#refusalCount.textContent = counted(this.#refusals, "refusal");
    this.#refusalCount.hidden = this.#refusals === 0;
    this.#draw();
    this.#transcript.live = live;
  }

  #draw() {
    this.#transcript.draw();
    this.#earlier.hidden = this.#transcript.dropped === 0;
  }
}
