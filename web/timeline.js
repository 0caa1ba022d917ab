import { byId, element } from "./dom.js";
import { timeName, words } from "./words.js";

/** A bar for each step of a situation, over a slider. At its right end, the slider is live. */
export class Timeline {
  /** The end of what is shown, in milliseconds, or null. */
  until = null;
  #startMs = 0;
  #stepMs = 1;

  constructor(onScrub) {
    const slider = byId("scrub");
    slider.addEventListener("input", () => {
      this.until =
        slider.value === slider.max ? null : this.#startMs + slider.valueAsNumber * this.#stepMs;
      this.#showPosition();
      onScrub();
    });
  }

  show({ timeline, step_seconds }) {
    this.#stepMs = 1000 * step_seconds;
    this.#startMs = timeline.length ? Date.parse(timeline[0].start) : 0;
    const counts = [];
    for (const { start, posts } of timeline)
      counts[(Date.parse(start) - this.#startMs) / this.#stepMs] = posts;
    const peak = Math.max(...timeline.map(({ posts }) => posts));
    const bars = Array.from(counts, (posts = 0) => {
      const bar = element("div");
      bar.style.height = `${(100 * posts) / peak}%`;
      return bar;
    });
    byId("bars").replaceChildren(...bars);
    byId("since").textContent = timeline.length ? timeName(this.#startMs) : "";
    byId("scrub").max = counts.length;
    byId("scrub").value =
      this.until === null ? counts.length : (this.until - this.#startMs) / this.#stepMs;
    this.#showPosition();
  }

  #showPosition() {
    byId("until").value = this.until === null ? words.live : timeName(this.until);
    [...byId("bars").children].forEach((bar, step) => {
      bar.classList.toggle("later", step >= byId("scrub").valueAsNumber);
    });
  }
}
