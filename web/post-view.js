import { locate } from "./api.js";
import { attempt, byId, element } from "./dom.js";
import { hazardName, percent, placeName, words } from "./words.js";

function marked(text, label) {
  return Object.assign(element("mark", text), { className: label, title: label });
}

// Offsets count code points, as spreading a string does.
function markedPost(text, mentions) {
  const characters = [...text];
  const parts = [];
  let done = 0;
  for (const { start, end, label } of mentions) {
    parts.push(
      characters.slice(done, start).join(""),
      marked(characters.slice(start, end).join(""), label),
    );
    done = end;
  }
  return [...parts, characters.slice(done).join("")];
}

const rivalsOf = (mention) =>
  mention.candidates.filter(({ place, score }) => place.id !== mention.place?.id && score >= 0.005);

function answerFor(mention) {
  if (mention.place) return `${placeName(mention.place)}, ${percent(mention.confidence)}`;
  if (mention.within) return `${words.within} ${placeName(mention.within)}`;
  if (mention.concept) return hazardName(mention.concept);
  return mention.candidates.length ? words.noPlace : "";
}

function mentionItem(mention) {
  const id = mention.place?.id ?? mention.concept?.wikidata_id ?? "";
  const rivals = rivalsOf(mention).map(({ place, score }) =>
    element("small", `? ${placeName(place)}, ${percent(score)}`),
  );
  return element(
    "li",
    marked(mention.text, mention.label),
    ` ${answerFor(mention)}`,
    element("small", `${mention.label} ${id}`),
    ...rivals,
  );
}

export class PostView {
  #map;
  #pins = [];

  constructor(map) {
    this.#map = map;
    byId("post-form").addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(() => this.#locate(byId("post").value));
    });
  }

  enter() {
    this.#map.show(this.#pins);
    this.#map.fit();
  }

  async #locate(text) {
    const [{ mentions, error }] = (await locate({ posts: [{ text }], candidates: 5 })).results;
    if (error) throw new Error(error);
    byId("marked").replaceChildren(...markedPost(text, mentions));
    byId("mentions").replaceChildren(
      ...(mentions.length ? mentions.map(mentionItem) : [element("li", words.noMention)]),
    );
    this.#pins = [
      ...mentions.filter(({ place }) => place).map(({ place }) => ({ place, label: place.name })),
      ...mentions
        .flatMap(rivalsOf)
        .map(({ place }) => ({ place, label: placeName(place), isCandidate: true })),
    ];
    this.enter();
  }
}
