const TRANSLATIONS = {
  otherLanguage: ["English", "Français"],
  postTab: ["Un message", "One post"],
  feedTab: ["Un flux", "A feed"],
  token: ["Jeton d’accès", "Access token"],
  signIn: ["Valider", "Sign in"],
  paste: ["Collez un message en français", "Paste a post in French"],
  locate: ["Localiser", "Locate"],
  noMention: ["Aucune mention.", "No mention."],
  noPlace: ["aucun lieu assez sûr", "no place is sure enough"],
  within: ["à", "within"],
  feed: ["Flux", "Feed"],
  noFeed: ["Aucun flux n’a encore reçu de message.", "No feed has had a post yet."],
  hazard: ["Aléa", "Hazard"],
  allHazards: ["tous", "all"],
  confidence: ["Confiance ≥", "Confidence ≥"],
  posts: ["messages", "posts"],
  repeats: ["répétitions écartées", "repeats set aside"],
  burst: ["pic d’activité", "burst"],
  since: ["depuis", "since"],
  live: ["en direct", "live"],
  latest: ["Derniers messages", "Latest posts"],
  disconnected: ["Connexion perdue ; nouvel essai en cours.", "Connection lost; trying again."],
};

const ENGLISH_HAZARDS = {
  Q7944: "earthquake",
  Q8068: "flood",
  Q81054: "storm",
  Q8092: "tropical cyclone",
  Q8081: "tornado",
  Q169950: "wildfire",
  Q167903: "landslide",
  Q7935: "avalanche",
};

const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;
export const language = asked.startsWith("fr") ? "fr" : "en";

export const words = Object.fromEntries(
  Object.entries(TRANSLATIONS).map(([key, pair]) => [key, pair[language === "fr" ? 0 : 1]]),
);

export const hazardName = (hazard) =>
  (language === "en" && ENGLISH_HAZARDS[hazard.wikidata_id]) || hazard.name;
export const percent = (share) => share.toLocaleString(language, { style: "percent" });
export const placeName = (place) =>
  place.parents.length ? `${place.name} (${place.parents[0].name})` : place.name;
export const timeName = (time) =>
  new Date(time).toLocaleString(language === "fr" ? "fr" : "en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
  });
