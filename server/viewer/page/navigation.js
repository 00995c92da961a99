// Moving through a transcript: by key, and by following its end as it grows.

// Focuses the next or previous match, counting from the focus if that is on the screen.
export function step(selector, direction, { wrap = false } = {}) {
  const all = [...document.querySelectorAll(selector)];
  if (direction < 0) all.reverse();
  const inOrAhead = (node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return direction > 0 ? bottom > 0 : top < innerHeight;
  };
  const onScreen = (node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const current = all.findIndex((node) => node.contains(document.activeElement) && onScreen(node));
  const next = (current < 0 ? all.find(inOrAhead) : all[current + 1]) ?? (wrap ? all[0] : null);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView();
}

export function listenForKeys() {
  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
    if (ctrlKey || metaKey || altKey) return;
    if (key === "j") step(".cell", 1);
    if (key === "k") step(".cell", -1);
    if (key === "r") step(".refusal", 1, { wrap: true });
  });
}

// Keeps the end in view, from when the reader reaches it until they scroll up.
export class Tail {
  #button;
  #live = false;
  #following = true;
  #position = 0;

  constructor(content, button) {
    this.#button = button;
    button.onclick = () => this.follow();
    new ResizeObserver(() => this.#update()).observe(content);
    addEventListener("scroll", () => {
      const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 4;
      if (atEnd || scrollY < this.#position) this.#following = atEnd;
      this.#position = scrollY;
      this.#button.hidden = this.#following || !this.#live;
    });
  }

  set live(live) {
    this.#update(); // A session's last entries may come with the news of its end.
    this.#live = live;
    this.#update();
  }

  follow() {
    this.#following = true;
    this.#update();
  }

  #update() {
    this.#button.hidden = this.#following || !this.#live;
    if (this.#following && this.#live) scrollTo(0, document.documentElement.scrollHeight);
  }
}
