#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/kb/place_files.h"
#include "zouave/train/random.h"

namespace zouave::testing {
namespace {

link::Pipeline pipeline_with(const std::vector<kb::Place>& own) {
  std::vector<kb::Place> places = kb::read_places(std::vector{fixture("places.jsonl")}).places;
  places.insert(places.end(), own.begin(), own.end());
  return {link::Bundle::load(shipped_model()),
          kb::Catalog(kb::Gazetteer(places)),
          {.cache = test_cache()}};
}

kb::Place place_in(const std::string& town_id, const std::string& name) {
  const kb::PlaceView town = small_gazetteer()[small_gazetteer().find(town_id).value_or(0)];
  return {.id = name + "@" + town_id,
          .name = name,
          .latitude = town.latitude + 0.01,
          .longitude = town.longitude};
}

// The id of each site's place, or "within" and that of its town.
std::vector<std::string> sites(const link::Pipeline& pipeline, std::string_view post) {
  std::vector<std::string> found;
  const auto readings = pipeline.locate(std::vector<link::Query>{{post, {}}});
  for (const link::Mention& mention : readings[0].mentions) {
    if (mention.place && mention.label != link::Label::kGeoloc)
      found.emplace_back(pipeline.gazetteer()[*mention.place].id);
    if (mention.within)
      found.push_back(std::format("within {}", pipeline.gazetteer()[*mention.within].id));
  }
  return found;
}

TEST(OwnPlaces, LinkWithoutTraining) {
  const std::vector<std::string> towns{"Q456", "brest", "montelimar", "carcassonne", "strasbourg"};
  const std::vector<std::string> kinds{"gymnase", "stade", "camping", "collège",
                                       "centre",  "foyer", "lycée",   "pont"};
  const std::vector<std::string> names{
      "Perce-Neige",   "des Glycines", "Louise-Michel", "Beau Soleil",  "du Vieux Moulin",
      "Marcel Pagnol", "Arc-en-Ciel",  "de la Garenne", "Les Tilleuls", "Belle-Vue"};
  const std::vector<std::string> patterns{
      "Les sinistrés de {0} sont accueillis au {1}", "{0} : l'eau monte devant le {1}",
      "rdv au {1} à {0} pour aider", "Le {1} de {0} a été évacué",
      "On dort au {1} ce soir, tout {0} est inondé"};
  train::Random random(1, 0);
  std::vector<kb::Place> places;
  std::vector<std::string> posts;
  for (int i = 0; i < 200; ++i) {
    const std::string& town = random.pick(towns);
    const std::string name = random.pick(kinds) + " " + random.pick(names);
    const std::string_view town_name =
        small_gazetteer()[small_gazetteer().find(town).value_or(0)].name;
    places.push_back(place_in(town, name));
    posts.push_back(std::vformat(random.pick(patterns), std::make_format_args(town_name, name)));
  }
  const link::Pipeline pipeline = pipeline_with(places);
  int linked = 0;
  for (size_t i = 0; i < posts.size(); ++i)
    linked += sites(pipeline, posts[i]) == std::vector{places[i].id} ? 1 : 0;
  RecordProperty("linked", linked);
  EXPECT_GE(linked, 180);
}

TEST(OwnPlaces, AStreetLinksOnlyInItsTown) {
  const auto pipeline =
      pipeline_with({place_in("Q456", "rue Victor-Hugo"), place_in("brest", "rue Victor Hugo"),
                     place_in("Q456", "école des Lilas"), place_in("Q456", "gymnase Perce-Neige")});
  EXPECT_THAT(sites(pipeline, "Un arbre est tombé rue Victor-Hugo à Brest"),
              ElementsAre("rue Victor Hugo@brest"));
  EXPECT_THAT(sites(pipeline, "Lyon : la rue victor hugo est inondée"),
              ElementsAre("rue Victor-Hugo@Q456"));
  EXPECT_THAT(sites(pipeline, "De l'eau rue Victor-Hugo à Carcassonne, rien à Lyon"),
              ElementsAre("within carcassonne"));
  EXPECT_THAT(sites(pipeline, "De l'eau rue Victor-Hugo à Trifouilly"), IsEmpty());
  EXPECT_THAT(sites(pipeline, "L'école des Lilas est fermée"), IsEmpty());
  EXPECT_THAT(sites(pipeline, "Accueil au gymnase Perce-Neige ce soir"),
              ElementsAre("gymnase Perce-Neige@Q456"));
  EXPECT_THAT(sites(pipeline, "Accueil au gymnase Perce-Neige à Brest"),
              ElementsAre("within brest"));
  EXPECT_THAT(sites(pipeline, "Une voiture emportée avenue Foch à Strasbourg"),
              ElementsAre("within strasbourg"));
}

TEST(OwnPlaces, AreAddedToTheDefaultGazetteerAndEmbeddedOnce) {
  const TemporaryFolder cache;
  std::ignore = cache.with("gazetteers/offline.jsonl", read_file(fixture("places.jsonl")));
  const auto run = [&](const std::string& rows, const Arguments& command) {
    return Process(zouave_command(command, {"--offline", "--cache", cache / "", "--add-gazetteer",
                                            cache.with("sites.csv", "id;nom;lat;lon\n" + rows)}))
        .wait();
  };
  const Outcome first =
      run("g;gymnase Perce-Neige;45,76;4,84",
          {"locate", "--text", "Les sinistrés de Lyon sont accueillis au gymnase Perce-Neige"});
  EXPECT_THAT(first.out, AllOf(HasSubstr(R"("id":"Q456")"), HasSubstr(R"("id":"g")")));
  const std::string rows = "g;gymnase Perce-Neige;45,7;4,8\nr;rue Neuve;45,76;4,84";
  EXPECT_THAT(run(rows, {"kb", "index"}).err, HasSubstr("Embedding 1 of 32 places"));
  EXPECT_THAT(run(rows, {"kb", "info"}).out, HasSubstr("32 in all"));
  EXPECT_THAT(run(rows, {"kb", "info", "r"}).out, HasSubstr("only where a post names its town"));
  EXPECT_THAT(run(rows, {"kb", "search", "carcassone"}).out,
              AllOf(HasSubstr("typo"), HasSubstr("links to Carcassonne (Aude)")));
  EXPECT_THAT(run(rows, {"kb", "search", "rue Neuve", "--text", "De l'eau rue Neuve à Brest"}).out,
              AllOf(HasSubstr("has no place"), HasSubstr("within Brest")));
}

}  // namespace
}  // namespace zouave::testing
