#include "zouave/kb/place_files.h"

#include "support/fixtures.h"
#include "support/process.h"

namespace zouave::testing {
namespace {

kb::PlaceList read(std::string_view content) {
  const TemporaryFolder folder;
  return kb::read_places(std::vector<std::filesystem::path>{folder.with("places", content)});
}

std::string utf16_of(std::string_view utf8) {
  std::string bytes = "\xFF\xFE";
  for (const char32_t c : text::decode(utf8))
    bytes += {static_cast<char>(c), static_cast<char>(c >> 8)};
  return bytes;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long files run over several lines.
TEST(PlaceFiles, ReadTheSameHoweverTheyWereSaved) {
  for (
      const std::string& content : std::vector<std::string>{
          "name,lat,lon\nécole d’Œuf,44.13,-1.5\n",
          "\xEF\xBB\xBFsep=;\r\nSites de la ville;;\r\n;;\r\n Nom ;LATITUDE;Longitude (°)\r\nécole "
          "d’Œuf ;44,13;−1,5\r\n;;\r\n",
          "Libell\xE9;Y;X\r\351cole d\x92\x8Cuf;44,13;-1,5\r",
          utf16_of("nom\tlat\tlng\r\nécole d’Œuf\t44.13\t-1.5"),
          "nom,note,lat,lon\n\"école d’Œuf\",\"deux\n\n\"\"lignes\"\"\",\"44,13\",\"-1,5\"",
          "nom_du_site;Geo Point\nécole d’Œuf;44.13, -1.5",
          "WKT,name\nPOINT (-1.5 44.13),école d’Œuf",
          R"({"Name":"école d’Œuf","lat":"44.13","lon":-1.5})",
          "[\n {\"name\":\"école d’Œuf\",\n  \"latitude\":44.13,\"longitude\":-1.5}\n]",
          "{\"type\":\"FeatureCollection\",\"features\":[\n"
          R"({"properties":{"nom":"école d’Œuf"},"geometry":{"type":"Point","coordinates":[-1.5,44.13,20]}}]})"}) {
    const kb::PlaceList list = read(content);
    EXPECT_THAT(list.faults, IsEmpty()) << content;
    ASSERT_EQ(list.places.size(), 1) << content;
    EXPECT_EQ(
        kb::format_place(list.places[0]),
        R"({"id":"own:ecoledoeuf:44.13000:-1.50000","name":"école d’Œuf","lat":44.13,"lon":-1.5})");
  }
}

// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(PlaceFiles, NameTheRowAndTheCauseAndKeepTheRest) {
  const kb::PlaceList list = read(
      "nom,lat,lon\nA,6337000,786000\nB,166.4,-22.2\nC,4.08,44.13\nD,,4\nE,44,13,4,08\n"
      "\"F,44,4\nG,44°7',4\nH\x8E,44,4\n?,44,4\nBon,44,4\n");
  EXPECT_THAT(
      list.faults,
      ElementsAre(AllOf(HasSubstr("places:2:"), HasSubstr("Lambert")),
                  AllOf(HasSubstr("places:3:"), HasSubstr("swapped")),
                  AllOf(HasSubstr("places:4:"), HasSubstr("France, swapped")),
                  HasSubstr("places:5: \"lat\" is missing"),
                  HasSubstr("places:6: the row has 5 cells"), HasSubstr("places:7: a quote"),
                  HasSubstr("not a decimal number"), HasSubstr("neither UTF-8 nor Windows-1252"),
                  HasSubstr("\"name\" is missing")));
  ASSERT_EQ(list.places.size(), 1);
  EXPECT_EQ(list.places[0].name, "Bon");
}

TEST(PlaceFiles, RefuseWhatIsAmbiguousOrHoldsNoPlace) {
  const auto fault = [](std::string_view content) { return error_from([&] { read(content); }); };
  EXPECT_THAT(fault("nom;lat;lon\n"), HasSubstr("holds no place"));
  EXPECT_THAT(fault("nom;adresse\nA;B\n"), HasSubstr("with a name, lat and lon"));
  EXPECT_THAT(fault("nom court;nom long;lat;lon\n"), HasSubstr("could both be the name"));
  EXPECT_THAT(fault("PK\3\4..."), HasSubstr("save it as CSV"));
  EXPECT_THAT(fault("{\n\"features\": [}"), HasSubstr("line 2"));
}

TEST(PlaceFiles, MendWhatSpreadsheetsDoToCodesAndNumbers) {
  const kb::Place place =
      read("nom;lat;lon;insee;population;alias\nA;44;4;7319;8 800;Un | Deux").places.at(0);
  EXPECT_EQ(place.insee, "07319");
  EXPECT_EQ(place.population, 8800);
  EXPECT_THAT(place.aliases, ElementsAre("Un", "Deux"));
}

TEST(PlaceFiles, PinAnAreaInItsMiddle) {
  const kb::Place place =
      read(
          R"({"id":7,"properties":{"name":"A"},"geometry":{"type":"Polygon","coordinates":[[[4,44],[4,44.2],[4.2,44.2],[4,44]]]}})")
          .places.at(0);
  EXPECT_EQ(place.id, "7");
  EXPECT_DOUBLE_EQ(place.latitude, 44.1);
  EXPECT_NEAR(kb::radius_km(place), 13.7, 0.1);
}

}  // namespace
}  // namespace zouave::testing
