import { get } from "./api.js";
import { attempt, byId } from "./dom.js";
import { FeedView } from "./feed-view.js";
import { PlaceMap } from "./map.js";
import { PostView } from "./post-view.js";
import { language, words } from "./words.js";

const map = new PlaceMap();
const views = { post: new PostView(map), feed: new FeedView(map) };

function open(name) {
  views.feed.leave();
  for (const each of Object.keys(views)) {
    byId(`${each}-view`).hidden = each !== name;
    byId(`${each}-tab`).setAttribute("aria-pressed", each === name);
  }
  byId("timeline").hidden = name !== "feed";
  views[name].enter();
}

document.documentElement.lang = language;
for (const node of document.querySelectorAll("[data-word]"))
  node.textContent = words[node.dataset.word];
for (const name of Object.keys(views))
  byId(`${name}-tab`).addEventListener("click", () => open(name));

byId("language").addEventListener("click", () => {
  const query = new URLSearchParams(location.search);
  query.set("lang", language === "fr" ? "en" : "fr");
  location.search = query;
});

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value);
  location.reload();
});

open("post");
attempt(async () => {
  const [info, { feeds }] = await Promise.all([get("info"), get("feeds")]);
  if (feeds.length) open("feed");
  await map.drawBackground(info);
});
