#include "support/fixtures.h"
#include "zouave/io/times.h"
#include "zouave/server/service.h"
#include "zouave/train/random.h"

namespace zouave::testing {
namespace {

using Posts = std::vector<std::pair<double, std::string>>;

std::string at_minute(double minute) {
  return io::format_time(absl::FromUnixSeconds(1'700'000'000 / 3600 * 3600) +
                         absl::Minutes(minute));
}

class Feeds : public ::testing::Test {
 protected:
  v1::LocateResponse send(const Posts& posts, const std::string& feed = "f") {
    v1::LocateRequest request = options;
    request.set_feed(feed);
    for (const auto& [minute, text] : posts) {
      v1::Post& post = *request.add_posts();
      post.set_text(text);
      post.set_created_at(at_minute(minute));
    }
    return service.send(*service.open_stream(), request).get();
  }

  // The first place of the last post.
  std::string place_after(const Posts& posts, const std::string& feed = "f") {
    const v1::LocateResponse response = send(posts, feed);
    for (const v1::Mention& mention : response.results().rbegin()->mentions()) {
      if (mention.label() == v1::GEOLOC) return mention.place().id();
    }
    return "no mention";
  }

  v1::Situation situation(v1::SituationRequest request = {}) {
    if (!request.has_feed()) request.set_feed("f");
    return service.situation(request);
  }

  static Posts event(const std::string& words, double first_minute, int count,
                     double gap_minutes = 1) {
    Posts posts;
    for (int i = 0; i < count; ++i)
      posts.emplace_back(
          first_minute + i * gap_minutes,
          std::format("{}, message {}", words, 1000 + i + static_cast<int>(first_minute)));
    return posts;
  }

  absl::Time now = absl::Now();
  server::Service service{small_engine,
                          {.batcher = {.workers = 2},
                           .feeds = {.feeds = 3, .posts = 400, .clock = [this] { return now; }}}};
  v1::LocateRequest options;
  const std::string bare = "Saint-Denis est sous l'eau";
};

TEST_F(Feeds, SettleNamesakesWithinABatchAndApartFromEachOther) {
  const std::string alone = place_after({{0, bare}}, "");
  Posts cyclone = event("Le cyclone frappe La Réunion", 0, 4);
  cyclone.emplace_back(5, bare);
  EXPECT_EQ(place_after(cyclone, "cyclone"), "saint-denis-974");
  send(event("Inondations à Carcassonne", 0, 4), "flood");
  EXPECT_EQ(place_after({{6, bare}}, "flood"), "saint-denis-11");
  EXPECT_EQ(place_after({{6, bare}}, "cyclone"), "saint-denis-974");
  EXPECT_EQ(place_after({{6, bare}}, "other"), alone);
  EXPECT_EQ(place_after({{6, bare}}, ""), alone);
  EXPECT_EQ(place_after({{3 * 24 * 60, bare}}, "flood"), alone);
}

TEST_F(Feeds, NeverOverrideThePost) {
  send(event("Inondations à Carcassonne", 0, 20));
  EXPECT_EQ(place_after({{21, "Caves inondées à Saint-Denis (93)"}}), "saint-denis-93");
  EXPECT_EQ(place_after({{21, "Saint-Denis de La Réunion est sous l'eau, La Réunion en alerte"}}),
            "saint-denis-974");
  EXPECT_EQ(place_after({{21, "Orage à Saint-Denis, en Seine-Saint-Denis"}}), "saint-denis-93");
}

TEST_F(Feeds, DoNotLearnFromRetweetsCopiesOrTheirOwnGuesses) {
  const std::string alone = place_after({{0, bare}}, "");
  send(event("RT @a: Inondations à Carcassonne", 0, 20));
  EXPECT_EQ(place_after({{21, bare}}), alone);
  send(event("Inondations à Carcassonne", 30, 4), "guesses");
  send(event(bare, 60, 60, 30), "guesses");
  EXPECT_EQ(place_after({{60 + 60 * 30, bare}}, "guesses"), alone);
}

TEST_F(Feeds, TakeAFocusAsAPreferenceOrAFilter) {
  v1::Focus& focus = *options.mutable_focus();
  focus.set_department("11");
  EXPECT_EQ(place_after({{0, bare}}, ""), "saint-denis-11");
  EXPECT_EQ(place_after({{0, "Orage à Brest"}}, ""), "brest");
  focus.set_filter(true);
  EXPECT_EQ(place_after({{0, "Orage à Brest"}}, ""), "");
  EXPECT_EQ(place_after({{0, "Orage à Saint-Denis (93)"}}, ""), "");
  focus.mutable_circle()->set_latitude(-21);
  focus.mutable_circle()->set_longitude(55.5);
  EXPECT_EQ(place_after({{0, bare}}, ""), "saint-denis-974");
  v1::Box& box = *focus.mutable_box();
  box.set_west(170);
  box.set_east(3);
  box.set_south(48);
  EXPECT_THAT(error_from([&] { send({}); }), HasSubstr("a focus needs"));
  box.set_north(50);
  EXPECT_EQ(place_after({{0, bare}}, ""), "saint-denis-93");
  focus.set_department("Atlantide");
  EXPECT_THAT(error_from([&] { send({}); }), HasSubstr("no department"));
}

TEST_F(Feeds, AreBoundedInNumberSizeAndAge) {
  for (const char* name : {"f", "g", "h"}) send({{0, "Orage à Lyon"}}, name);
  EXPECT_THROW(send({}, "i"), Overloaded);
  v1::DeleteFeedRequest deletion;
  deletion.set_feed("g");
  EXPECT_THAT(service.delete_feed(deletion).feeds(), ElementsAre("f", "h"));
  send(event("a", 0, 450));
  EXPECT_EQ(situation().posts(), 400);
  now += absl::Hours(73);
  EXPECT_THAT(service.list_feeds().feeds(), IsEmpty());
}

TEST_F(Feeds, CountRepeatsOnceAndRollUpToTheDepartment) {
  const std::string original =
      "Séisme à Montélimar et à Valence : tout le monde est sorti dans la rue, on attend les "
      "consignes de la préfecture";
  send({{3, "RT @a: " + original.substr(0, 100) + "…"},
        {1, original},
        {4, original + " https://t.co/x"},
        {2, "Inondation à Montélimar"},
        {70, "Belle journée"}});
  const v1::Situation all = situation();
  EXPECT_EQ(all.posts(), 3);
  EXPECT_EQ(all.repeats(), 2);
  std::vector<std::string> counts;
  for (const v1::PlaceCount& count : all.places())
    counts.push_back(
        std::format("{} {} {}", count.place().id(), count.posts(), count.posts_within()));
  EXPECT_THAT(counts, ElementsAre("montelimar 2 2", "Q8848 1 1", "drome 0 2"));
  EXPECT_EQ(all.timeline(0).start(), at_minute(1));
  v1::SituationRequest floods;
  floods.set_hazard("Q8068");
  floods.set_place_id("drome");
  EXPECT_EQ(situation(floods).samples(0).text(), "Inondation à Montélimar");
  floods.set_until(at_minute(2));
  EXPECT_EQ(situation(floods).posts(), 0);
}

TEST_F(Feeds, FindTwoEventsAmidChatterWhateverTheOrderOfArrival) {
  Posts posts;
  for (const Posts& part :
       {event("Il y a une tempête à Strasbourg", 0, 50, 6), event("Séisme en France", 200, 30),
        event("Séisme à Montélimar, deux blessés", 200, 8), event("ça a tremblé au Teil", 201, 6),
        event("Inondation à Carcassonne", 205, 10)})
    posts.insert(posts.end(), part.begin(), part.end());
  std::ranges::sort(posts);
  send(posts);
  v1::Situation found = situation();
  ASSERT_EQ(found.bursts_size(), 2);
  const v1::Burst& quake = found.bursts(0);
  EXPECT_EQ(quake.hazard().wikidata_id(), "Q7944");
  EXPECT_EQ(quake.start(), at_minute(200));
  EXPECT_EQ(quake.posts(), 14);
  EXPECT_EQ(quake.damages(0).text(), "deux blessés");
  const auto& ring =
      quake.footprint().fields().at("coordinates").list_value().values(0).list_value().values();
  EXPECT_EQ(ring[0].DebugString(), ring.rbegin()->DebugString());
  for (const auto& position : ring)
    EXPECT_NEAR(position.list_value().values(0).number_value(), 4.7, 0.15);
  EXPECT_EQ(found.bursts(1).hazard().wikidata_id(), "Q8068");

  train::Random(1, 0).shuffle(posts);
  send(posts, "shuffled");
  v1::SituationRequest shuffled;
  shuffled.set_feed("shuffled");
  found.set_feed("shuffled");
  EXPECT_EQ(situation(shuffled).SerializeAsString().size(), found.SerializeAsString().size());
  EXPECT_EQ(situation(shuffled).bursts(0).DebugString(), quake.DebugString());
}

TEST_F(Feeds, RefuseOnlyThePostWhoseTimeIsUnreadable) {
  options.add_posts()->set_text("Orage à Brest");
  options.mutable_posts(0)->set_created_at("hier");
  const v1::LocateResponse response = send({{0, "Orage à Lyon"}});
  EXPECT_THAT(response.results(0).error(), HasSubstr("\"hier\" is not a date"));
  EXPECT_EQ(situation().posts(), 1);
}

TEST_F(Feeds, GiveARepeatTheSameAnswerUnderItsOwnOptions) {
  options.set_candidates(10);
  const std::string first = send({{0, bare}}, "").SerializeAsString();
  options.set_rerank(v1::RERANK_ALWAYS);
  options.set_min_confidence(0);
  EXPECT_NE(send({{0, bare}}, "").SerializeAsString(), first);
  options.clear_rerank();
  options.clear_min_confidence();
  EXPECT_EQ(send({{0, bare}}, "").SerializeAsString(), first);
}

}  // namespace
}  // namespace zouave::testing
