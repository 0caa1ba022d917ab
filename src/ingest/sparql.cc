#include "sparql.h"

#include <simdjson.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "zouave/base/download.h"
#include "zouave/base/error.h"

namespace zouave::ingest {
namespace {

// Nothing if the reply is not whole: a query that runs out of time stops in the middle of a 200.
std::optional<std::vector<SparqlRow>> parse_rows(const std::string& reply) try {
  simdjson::dom::parser parser;
  std::vector<SparqlRow> rows;
  for (const simdjson::dom::object binding : parser.parse(reply)["results"]["bindings"]) {
    SparqlRow& row = rows.emplace_back();
    for (const auto [variable, term] : binding)
      row[std::string(variable)] = std::string_view(term["value"]);
  }
  return rows;
} catch (const simdjson::simdjson_error&) {
  return std::nullopt;
}

}  // namespace

std::vector<SparqlRow> run_query(const QueryService& service, const std::string& query) {
  constexpr int kAttempts = 4;
  constexpr std::chrono::seconds kLongestWait(180);
  for (int attempt = 1;; ++attempt) {
    std::ostringstream body;
    const HttpReply reply = http_get(service.url + "?query=" + url_encode(query), body,
                                     {"Accept: application/sparql-results+json"});
    if (auto rows = reply.status == 200 && reply.is_whole ? parse_rows(body.str()) : std::nullopt)
      return std::move(*rows);

    const std::string fault = reply.status == 200
                                  ? "its reply was cut short"
                                  : std::format("it answered with status {}", reply.status);
    const bool may_pass = reply.status == 200 || reply.status == 429 || reply.status >= 500;
    const auto pause = std::max(reply.retry_after, std::chrono::seconds(1 << attempt));
    if (!may_pass || attempt == kAttempts || pause > kLongestWait) throw Error("{}", fault);
    spdlog::info("Asking Wikidata again in {} s: {}", pause.count(), fault);
    service.wait(pause);
  }
}

}  // namespace zouave::ingest
