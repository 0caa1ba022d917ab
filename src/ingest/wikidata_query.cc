#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>
#include <spdlog/spdlog.h>

#include <cmath>
#include <numbers>
#include <sstream>

#include "wikidata.h"
#include "zouave/base/download.h"
#include "zouave/base/error.h"
#include "zouave/base/resources.h"

namespace zouave::ingest {
namespace {

using records::text_at;

std::string id_of(const std::string& uri) { return uri.substr(uri.rfind('/') + 1); }

// A point on another globe begins with that globe's address, and an unknown one is no point at all.
Item item_of(simdjson::dom::element row, const std::string& kind) {
  static const RE2 kPoint(R"((?i)Point\((\S+) (\S+)\))");
  const auto text = [&](const std::string& variable) { return text_at(row, variable + "/value"); };
  const auto number = [&](const std::string& variable) {
    return std::max(records::number_at(row, variable + "/value").value_or(0), 0.0);
  };
  Item item{.id = id_of(text("item")),
            .name = text(text("name").empty() ? "universalName" : "name"),
            .aliases = split(text("aliases"), '|'),
            .kind = kind,
            .population = number("population"),
            .radius_km = std::sqrt(number("area") / std::numbers::pi) / 1000,
            .country = text("country"),
            .code = text("code")};
  double longitude = 0;
  double latitude = 0;
  if (RE2::FullMatch(text("point"), kPoint, &longitude, &latitude))
    item.point = point_at(latitude, longitude);
  for (const std::string& parent : split(text("parents"), '|'))
    item.parents.push_back(id_of(parent));
  return item;
}

// Nothing if the reply is not whole: a query that runs out of time stops in the middle of a 200.
std::optional<std::vector<Item>> parse_items(const std::string& reply, const std::string& kind) {
  simdjson::dom::parser parser;
  simdjson::dom::array rows;
  if (parser.parse(reply)["results"]["bindings"].get(rows) != simdjson::SUCCESS)
    return std::nullopt;
  std::vector<Item> items;
  for (const simdjson::dom::element row : rows) items.push_back(item_of(row, kind));
  return items;
}

std::vector<Item> run_query(const QueryService& service, const std::string& query,
                            const std::string& kind) {
  constexpr int kAttempts = 4;
  constexpr std::chrono::seconds kLongestWait(180);
  for (int attempt = 1;; ++attempt) {
    std::ostringstream body;
    const HttpReply reply = http_get(service.url + "?query=" + url_encode(query), body,
                                     {"Accept: application/sparql-results+json"});
    if (auto items =
            reply.status == 200 && reply.is_whole ? parse_items(body.str(), kind) : std::nullopt)
      return std::move(*items);
    const std::string fault = reply.status == 200
                                  ? "its reply was cut short"
                                  : std::format("it answered with status {}", reply.status);
    const bool may_pass = reply.status == 200 || reply.status == 429 || reply.status >= 500;
    const auto pause = std::max(reply.retry_after, std::chrono::seconds(1 << attempt));
    if (!may_pass || attempt == kAttempts || pause > kLongestWait)
      throw Error("the query service gave no {}: {}", kind, fault);
    spdlog::info("Asking Wikidata again in {} s: {}", pause.count(), fault);
    service.wait(pause);
  }
}

}  // namespace

std::vector<std::string> wikidata_kinds() {
  std::vector<std::string> kinds;
  for (const auto& row : resource_rows("wikidata_types.tsv")) {
    if (row[0] != "-") kinds.push_back(row[0]);
  }
  return kinds;
}

Selection select_kind(const std::string& kind, const std::set<std::string>& countries) {
  const std::map<std::string, std::string> codes{
      {"country", "P297"}, {"region", "P2585"}, {"department", "P2586"}, {"commune", "P374"}};
  if (codes.contains(kind)) return {kind, std::format("?item wdt:{} ?code .", codes.at(kind))};
  for (const auto& row : resource_rows("wikidata_types.tsv")) {
    if (row[0] != kind) continue;
    return {kind,
            std::format(
                "VALUES ?type {{ wd:{} }} VALUES ?wanted {{ \"{}\" }} ?state wdt:P297 ?wanted . "
                "?item wdt:P31/wdt:P279? ?type ; wdt:P17 ?state .",
                absl::StrReplaceAll(row[2], {{" ", " wd:"}}), absl::StrJoin(countries, "\" \""))};
  }
  throw Error("{} is not a kind of place", kind);
}

size_t query_wikidata(const QueryService& service, const Selection& selection, ItemStore& store) {
  size_t count = store.done(selection.pattern);
  while (store.done(selection.pattern + " whole") == 0) {
    const std::string query = absl::StrReplaceAll(resource("wikidata_places.rq"),
                                                  {{"%PATTERN%", selection.pattern},
                                                   {"%LIMIT%", std::to_string(service.page_size)},
                                                   {"%OFFSET%", std::to_string(count)}});
    const std::vector<Item> items = run_query(service, query, selection.kind);
    for (const Item& item : items) store.add(item);
    count += items.size();
    store.set_done(selection.pattern, count);
    if (items.size() < service.page_size) store.set_done(selection.pattern + " whole", 1);
    spdlog::info("Wikidata has given {} places of kind {}", count, selection.kind);
  }
  return count;
}

}  // namespace zouave::ingest
