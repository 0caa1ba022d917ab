import { get, watch } from "./api.js";
import { attempt, byId, element, showNotice } from "./dom.js";
import { Timeline } from "./timeline.js";
import { hazardName, percent, placeName, timeName, words } from "./words.js";

const RETRY_MS = 2000;

function burstItem({ hazard, start, posts, places, damages }) {
  return element(
    "li",
    element("strong", hazard ? hazardName(hazard) : words.burst),
    ` ${words.since} ${timeName(start)}, ${posts} ${words.posts}`,
    element("small", places.map(({ place }) => place.name).join(", ")),
    element("small", damages.map(({ text }) => text).join(" · ")),
  );
}

function showPosts(title, samples) {
  byId("posts-title").textContent = title;
  byId("posts").replaceChildren(
    ...samples.map(({ text, created_at }) =>
      element("li", element("small", timeName(created_at)), text),
    ),
  );
}

// Replacing the options would close a list that the user has open.
function addOption(select, text, value) {
  if (![...select.options].some((option) => option.value === value))
    select.add(new Option(text, value));
}

export class FeedView {
  #map;
  #timeline = new Timeline(() => this.#refresh());
  #watching = new AbortController();
  #asking = new AbortController();
  #chosenPlace = null;
  #fittedBursts = null;
  #listing;

  constructor(map) {
    this.#map = map;
    addOption(byId("hazard"), words.allHazards, "");
    byId("feed").addEventListener("change", () => {
      this.#timeline.until = this.#chosenPlace = this.#fittedBursts = null;
      this.#watch();
    });
    for (const id of ["hazard", "confidence"])
      byId(id).addEventListener("change", () => this.#watch());
  }

  enter() {
    this.#fittedBursts = null;
    this.#map.show([]);
    this.#listing = setInterval(() => this.#listFeeds().catch(() => {}), RETRY_MS);
    if (byId("feed").value) this.#watch();
    attempt(() => this.#listFeeds());
  }

  leave() {
    clearInterval(this.#listing);
    this.#watching.abort();
    this.#asking.abort();
  }

  async #listFeeds() {
    const { feeds } = await get("feeds");
    const select = byId("feed");
    const hadNone = !select.value;
    for (const name of feeds) addOption(select, name, name);
    if (!select.value) byId("totals").textContent = words.noFeed;
    if (!hadNone || !select.value) return;
    const asked = new URLSearchParams(location.search).get("feed");
    if (feeds.includes(asked)) select.value = asked;
    this.#watch();
  }

  #query() {
    return {
      feed: byId("feed").value,
      hazard: byId("hazard").value,
      min_confidence: byId("confidence").value,
      samples: 30,
    };
  }

  async #watch() {
    this.#watching.abort();
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    byId("least").value = percent(byId("confidence").valueAsNumber);
    while (!signal.aborted && byId("feed").value) {
      const cause = await watch(this.#query(), signal, (situation) =>
        this.#update(situation),
      ).catch((failure) => failure.message);
      if (!signal.aborted) showNotice(`${words.disconnected} ${cause ?? ""}`);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  #update(situation) {
    showNotice("");
    for (const { hazard } of situation.hazards)
      addOption(byId("hazard"), hazardName(hazard), hazard.wikidata_id);
    this.#timeline.show(situation);
    this.#refresh(situation);
  }

  #refresh(live) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const { until } = this.#timeline;
    const query = { ...this.#query(), until: until === null ? "" : new Date(until).toISOString() };
    const place = this.#chosenPlace;
    attempt(async () => {
      const situation = live && until === null ? live : await get("situation", query, signal);
      const behind = place
        ? await get("situation", { ...query, place_id: place.id }, signal)
        : situation;
      this.#draw(situation);
      showPosts(place ? placeName(place) : words.latest, behind.samples);
    });
  }

  #draw({ posts, repeats, places, bursts }) {
    byId("totals").textContent = `${posts} ${words.posts}, ${repeats} ${words.repeats}`;
    byId("bursts").replaceChildren(...bursts.map(burstItem).reverse());
    const pins = places
      .filter((count) => count.posts > 0)
      .map(({ place, posts: count }) => ({
        place,
        posts: count,
        label: `${place.name} ${count}`,
        onClick: () => this.#choose(place),
      }));
    this.#map.show(
      pins,
      bursts.map(({ footprint }) => footprint),
    );
    // The view moves for the first pins and the first burst only, and is the user's after that.
    if (pins.length && (this.#fittedBursts === null || (!this.#fittedBursts && bursts.length))) {
      this.#map.fit();
      this.#fittedBursts = bursts.length > 0;
    }
  }

  #choose(place) {
    this.#chosenPlace = this.#chosenPlace?.id === place.id ? null : place;
    this.#refresh();
  }
}
