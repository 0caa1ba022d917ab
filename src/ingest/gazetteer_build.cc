#include "zouave/ingest/gazetteer_build.h"

#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include "item_places.h"
#include "wikidata.h"
#include "wikipedia.h"
#include "zouave/base/error.h"
#include "zouave/base/line_writer.h"
#include "zouave/kb/place_files.h"

namespace zouave::ingest {
namespace {

size_t write_places(const BuildOptions& options, ItemStore& store) {
  size_t count = 0;
  write_lines(options.output, [&](const LineSink& write) {
    store.for_each_located([&](const Item& item) {
      const auto place = place_of(item, store);
      if (!place || (!options.kinds.empty() && !options.kinds.contains(place->kind)) ||
          (!options.countries.empty() && !options.countries.contains(place->country)))
        return;
      write(kb::format_place(*place));
      ++count;
    });
    if (count == 0) throw Error("no place of those countries and kinds was found");
  });
  store.discard();
  return count;
}

void add_article(simdjson::dom::element record, ItemStore& store) {
  const Article article = read_article(record, store);
  if (const auto item = store.find(article.id); item && !item->point.empty()) {
    for (const std::string& title : article.titles) store.add_title(title, article.id);
    store.add_sentence(article.id, article.first_sentence());
  }
  for (const Document& paragraph : article.paragraphs) {
    for (const Annotation& link : paragraph.annotations) {
      const auto words = paragraph.text.substr(link.span.begin, link.span.size());
      // "la ville" and "française" are links too, and no place's name.
      if (std::ranges::any_of(words, text::is_upper))
        store.add_link(text::encode(words), link.entity.value_or(""));
    }
  }
}

void check(const BuildOptions& options) {
  const std::vector<std::string> known = wikidata_kinds();
  for (const std::string& kind : options.kinds) {
    if (std::ranges::count(known, kind) == 0)
      throw Error("{} is not a kind of place; choose among {}", kind, absl::StrJoin(known, ", "));
  }
  for (const std::string& code : options.countries) {
    if (code.size() != 2 ||
        code.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos)
      throw Error("{} is not a country's two-letter code", code);
  }
  if (options.wikidata_dump.empty() && options.countries.empty())
    throw Error("give a Wikidata dump, or the countries to ask the query service for");
}

// A later kind wins an item that has two, so the broad ones go first and the coded ones last.
std::vector<std::string> kinds_to_ask_for(const BuildOptions& options) {
  std::vector<std::string> kinds = wikidata_kinds();
  std::ranges::reverse(kinds);
  std::erase_if(kinds, [&](const std::string& kind) {
    const bool is_french = kind == "commune" || kind == "department" || kind == "region";
    if (is_french || kind == "country") return is_french && !options.countries.contains("FR");
    return !options.kinds.empty() && !options.kinds.contains(kind);
  });
  return kinds;
}

}  // namespace

size_t build_gazetteer(const BuildOptions& options) {
  check(options);
  const bool has_dump = !options.wikidata_dump.empty();
  const std::string source = has_dump ? stamp_of(options.wikidata_dump) : options.service.url;
  ItemStore store(
      options.output.string() + ".work",
      source + (options.wikipedia_dump.empty() ? "" : stamp_of(options.wikipedia_dump)));
  if (has_dump) {
    read_wikidata_dump(options.wikidata_dump, Wanted::kPlaces, store);
  } else {
    for (const std::string& kind : kinds_to_ask_for(options))
      query_wikidata(options.service, select_kind(kind, options.countries), store);
  }
  if (!options.wikipedia_dump.empty()) {
    store.read_dump(options.wikipedia_dump,
                    {[&](simdjson::dom::element record) { add_article(record, store); }});
  }
  return write_places(options, store);
}

void build_default_gazetteer(const QueryService& service, const std::filesystem::path& output) {
  ItemStore store(output.string() + ".work", service.url);
  const auto require = [&](const Selection& selection) {
    if (query_wikidata(service, selection, store) == 0)
      throw Error("the query service gave no {}", selection.kind);
  };
  require(select_kind("country", {}));
  for (const char* kind :
       {"natural_area", "island", "lake", "mountain", "river", "district", "industrial_site",
        "power_plant", "dam", "hospital", "bridge", "station", "airport"}) {
    Selection selection = select_kind(kind, {"FR"});
    selection.pattern += " [] schema:about ?item ; schema:isPartOf <https://fr.wikipedia.org/> .";
    try {
      query_wikidata(service, selection, store);
    } catch (const Error& failure) {
      spdlog::warn("The default gazetteer goes without some places: {}", failure.what());
    }
  }
  // Large cities, then capitals.
  for (const std::string pattern :
       {"VALUES ?type { wd:Q515 wd:Q1549591 wd:Q1637706 } ?item wdt:P31 ?type ; wdt:P1082 ?size . "
        "FILTER(?size >= 50000)",
        "?state wdt:P297 [] ; wdt:P36 ?item ."}) {
    require({"city", pattern + " FILTER NOT EXISTS { ?item wdt:P297 [] }"});
  }
  for (const char* kind : {"region", "department", "commune"}) require(select_kind(kind, {}));
  query_wikidata(service, select_kind("arrondissement", {"FR"}), store);
  write_places({.output = output}, store);
}

}  // namespace zouave::ingest
