#include "zouave/server/service.h"

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/train/random.h"

namespace zouave::testing {
namespace {

using namespace std::chrono_literals;
using server::Service;

// The small gazetteer in the opposite order, less one place.
server::Engine engine_without(std::string_view id) {
  std::vector<kb::Place> places;
  for (size_t place = small_gazetteer().size(); place-- > 0;) {
    const kb::PlaceView view = small_gazetteer()[static_cast<kb::PlaceIndex>(place)];
    if (view.id != id) places.push_back(kb::copy_of(view));
  }
  return {std::make_shared<link::Pipeline>(link::Bundle::load(shipped_model()),
                                           kb::Catalog(kb::Gazetteer(places)),
                                           link::PipelineOptions{.cache = test_cache()})};
}

class ServiceTest : public ::testing::Test {
 protected:
  v1::LocateResponse locate(v1::LocateRequest request) {
    return service.send(*service.open_stream(), std::move(request)).get();
  }

  std::string first_place(const std::string& text, const std::string& feed = "") {
    v1::LocateRequest request = request_for({text});
    request.set_feed(feed);
    return locate(request).results(0).mentions(1).place().id();
  }

  std::vector<std::string> places_in_feed() {
    v1::SituationRequest request;
    request.set_feed("f");
    std::vector<std::string> ids;
    const v1::Situation situation = service.situation(request);
    for (const v1::PlaceCount& count : situation.places()) {
      if (count.posts() > 0) ids.push_back(count.place().id());
    }
    std::ranges::sort(ids);
    return ids;
  }

  std::function<server::Engine()> load = small_engine;
  Service service{[this] { return load(); }, {.batcher = {.workers = 2}}};
};

TEST_F(ServiceTest, AReloadChangesAnswersAndKeepsTheFeeds) {
  EXPECT_EQ(first_place("Orage à Brest", "f"), "brest");
  for (const std::string text :
       {"Cyclone à La Réunion", "Pluies à La Réunion", "Orages à La Réunion"})
    first_place(text, "f");
  const std::vector<std::string> before = places_in_feed();
  ASSERT_THAT(before, ElementsAre("brest", ::testing::_));

  load = [] { return engine_without("brest"); };
  service.reload();
  EXPECT_EQ(first_place("Orage à Brest"), "");
  EXPECT_THAT(places_in_feed(), ElementsAre(before[1]));
  load = small_engine;
  service.reload();
  EXPECT_EQ(places_in_feed(), before);

  load = [] { return engine_without("brest"); };
  service.reload();
  EXPECT_EQ(first_place("Inondation à Saint-Denis"), "");
  EXPECT_EQ(first_place("Inondation à Saint-Denis", "f"), "saint-denis-974");
}

TEST_F(ServiceTest, ABadReloadLeavesTheOldEngine) {
  load = [] {
    link::Bundle bundle = link::Bundle::load(shipped_model());
    link::Scorer scorer = link::Scorer::parse(bundle.file(link::Bundle::kScorerFile));
    scorer.calibrated.direct.pop_back();
    bundle.files[link::Bundle::kScorerFile] = scorer.serialize();
    return server::Engine{std::make_shared<link::Pipeline>(
        bundle, kb::Catalog(small_gazetteer()), link::PipelineOptions{.cache = test_cache()})};
  };
  EXPECT_THAT(error_from([&] { service.reload(); }), HasSubstr("scorer does not fit"));
  EXPECT_EQ(first_place("Orage à Brest"), "brest");
}

TEST_F(ServiceTest, AnswersDoNotDependOnOtherCallersOrOnReloads) {
  const std::vector<std::string> pieces{"Séisme",     " à Lyon",  " à Valence", " 🌊",
                                        " #CrueAude", " au Teil", " !"};
  train::Random random(1, 0);
  std::vector<std::string> texts(40);
  std::vector<std::string> expected;
  for (std::string& text : texts) {
    for (size_t count = 1 + random.below(8); count > 0; --count) text += random.pick(pieces);
    expected.push_back(locate(request_for({text})).SerializeAsString());
  }
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&] {
      const Service::Lane lane = service.open_stream();
      std::vector<std::future<v1::LocateResponse>> responses;
      for (const std::string& text : texts) {
        responses.push_back(service.send(*lane, request_for({text})));
        if (responses.size() % 10 == 0) service.reload();  // Which empties the cache of repeats.
        if (responses.size() % 10 == 5) first_place("Orage à Lyon", "f");
        if (responses.size() % 10 == 7) {
          EXPECT_THAT(places_in_feed(), ElementsAre("Q456"));
        }
      }
      for (size_t i = 0; i < texts.size(); ++i)
        EXPECT_EQ(responses[i].get().SerializeAsString(), expected[i]) << texts[i];
    });
  }
}

TEST_F(ServiceTest, RefusesACallThatTheQueueWouldMakeLate) {
  const auto outcome_with = [&](Service::Deadline deadline) {
    return error_from([&] {
      std::ignore = service.locate(request_for({"Orage"}), deadline, [](const auto&) {});
    });
  };
  first_place("Orage à Brest");
  while (!service.is_idle()) std::this_thread::yield();
  EXPECT_EQ(outcome_with(Service::Deadline::clock::now()), "no error");
  std::vector<std::string> texts;
  for (int i = 0; i < 20'000; ++i) texts.push_back(std::format("Orage numéro {}", i));
  const Service::Lane bulk =
      service.locate(request_for(texts), Service::Deadline::max(), [](const auto&) {});
  EXPECT_THAT(outcome_with(Service::Deadline::clock::now()),
              HasSubstr("too long for this call's deadline"));
  EXPECT_EQ(outcome_with(Service::Deadline::clock::now() + 1h), "no error");
}

}  // namespace
}  // namespace zouave::testing
