#include "support/dumps.h"

namespace zouave::testing {

using nlohmann::json;

json statement(const json& value, const std::string& rank) {
  return {{"mainsnak", {{"snaktype", "value"}, {"datavalue", {{"value", value}}}}}, {"rank", rank}};
}

json earth_point(const json& latitude, double longitude) {
  return {{"latitude", latitude},
          {"longitude", longitude},
          {"globe", "http://www.wikidata.org/entity/Q2"}};
}

std::string entity_line(const std::string& id, const std::string& label, json claims) {
  for (json& claim : claims) {
    if (claim.is_string() && claim.get<std::string>().starts_with('Q')) claim = {{"id", claim}};
    if (!claim.is_array()) claim = json::array({statement(claim)});
  }
  return json{{"id", id},
              {"labels", {{id == "Q40" ? "mul" : "fr", {{"value", label}}}}},
              {"aliases", json::array()},
              {"sitelinks", {{"frwiki", {{"title", label}}}}},
              {"claims", claims}}
             .dump() +
         ",\n";
}

std::string small_wikidata_dump(const TemporaryFolder& folder, const std::string& compressor) {
  const auto amount = [](const char* number, const char* unit = "1") {
    return json{{"amount", number}, {"unit", unit}};
  };
  const json unknown{{"mainsnak", {{"snaktype", "somevalue"}}}, {"rank", "normal"}};
  json moon = earth_point(1, 1);
  moon["globe"] = "http://www.wikidata.org/entity/Q405";
  const std::string dump =
      "[\n" +
      entity_line(
          "Q30", "pont Vieux du Teil",
          {{"P31", "Q31"}, {"P17", "Q142"}, {"P131", "Q20"}, {"P625", earth_point(44.55, 4.69)}}) +
      entity_line("Q31", "pont suspendu", {{"P279", "Q12280"}}) +
      entity_line("Q20", "Le Teil",
                  {{"P374", "07319"},
                   {"P131", "Q21"},
                   {"P625",
                    {statement(earth_point(1, 1), "deprecated"), unknown,
                     statement(earth_point("44.547", 4.661))}},
                   {"P1082", {statement(amount("+9999")), statement(amount("+8800"), "preferred")}},
                   {"P2046", amount("+26.59", "http://www.wikidata.org/entity/Q712226")}}) +
      entity_line(
          "Q21", "canton du Teil",
          {{"P31", "Q56061"}, {"P17", "Q142"}, {"P131", "Q10"}, {"P625", earth_point(44.5, 4.6)}}) +
      entity_line("Q22", "Mélas",
                  {{"P374", "07900"},
                   {"P131", "Q20"},
                   {"P576", json{{"time", "+1790"}}},
                   {"P625", earth_point(44.54, 4.66)}}) +
      entity_line("Q10", "Ardèche", {{"P2586", "07"}, {"P625", earth_point(44.7, 4.4)}}) +
      entity_line("Q142", "France", {{"P297", "FR"}, {"P625", earth_point(47, 2)}}) +
      entity_line("Q40", "Genève",
                  {{"P31", "Q515"}, {"P17", "Q39"}, {"P625", earth_point(46.2, 6.1)}}) +
      entity_line("Q39", "Suisse", {{"P297", "CH"}, {"P625", earth_point(47, 8)}}) +
      entity_line("Q50", "Tycho", {{"P625", moon}}) +
      entity_line("Q51", "Atlantide", {{"P625", json::array({unknown})}}) +
      entity_line("Q52", "Séisme du Teil", {{"P31", "Q7944"}, {"P625", earth_point(44.5, 4.6)}}) +
      entity_line("Q53", "Jeanne Exemple", {{"P31", "Q5"}}) + "{\"P625\": broken\n]\n";
  return folder.with("wikidata." + compressor,
                     Process({compressor, "-c", folder.with("plain", dump)}).wait().out);
}

std::string small_wikipedia_dump(const TemporaryFolder& folder) {
  const auto page = [](const std::string& name, const std::string& lead, json more) {
    more["name"] = name;
    more["article_body"]["html"] =
        "<!DOCTYPE html><html><head><title>x</title></head><body><section data-mw-section-id=\"0\">"
        "<div "
        "class=\"bandeau\"><p>Ébauche.</p></div><table><tr><td><p>Infobox</p></td></tr></"
        "table><p>" +
        lead + "</p></section><section><h2>Histoire</h2><p>Plus tard.</p></section></body></html>";
    return more.dump() + "\n";
  };
  const auto link = [](const char* title, const char* words) {
    return std::format(R"(<a rel="mw:WikiLink" href="./{}">{}</a>)", title, words);
  };
  std::ignore = folder.with(
      "pages/0.ndjson",
      page("Le Teil",
           "<b>Le Teil</b> (prononcé tɛj) est une ville " + link("France", "française") + " d'" +
               link("Ard%C3%A8che", "Ardèche") +
               "<sup class=\"mw-ref reference\">[1]</sup>. Elle a 8&nbsp;800 habitants.",
           {{"main_entity", {{"identifier", "Q20"}}},
            {"redirects", {{{"name", "Teil-d'Ardèche"}}}}}));
  std::ignore =
      folder.with("pages/1.ndjson",
                  page("Jeanne Exemple",
                       "<b>Jeanne Exemple</b> vécut le " + link("S%C3%A9isme_du_Teil", "choc") +
                           " à " + link("Teil-d'Ardèche#Histoire", "Lo Telh") + ".",
                       json::object()));
  Process({"tar", "-czf", folder / "pages.tar.gz", "-C", folder / "pages", "0.ndjson", "1.ndjson"})
      .wait();
  return folder / "pages.tar.gz";
}

}  // namespace zouave::testing
