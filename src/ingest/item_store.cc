#include "item_store.h"

#include <cmath>

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <set>

#include "zouave/base/progress.h"
#include "zouave/base/resources.h"

namespace zouave::ingest {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Item, id, name, aliases, kind, types, point, population,
                                   radius_km, parents, country, code, is_dissolved)

namespace {

const std::vector<std::vector<std::string>>& class_rows() {
  static const auto kRows = resource_rows("wikidata_types.tsv");
  return kRows;
}

}  // namespace

std::vector<double> point_at(double latitude, double longitude) {
  if (std::abs(latitude) <= 90 && std::isfinite(longitude))
    return {latitude, std::remainder(longitude, 360)};
  return {};
}

ItemStore::ItemStore(std::filesystem::path file, const std::string& settings)
    : file_(std::move(file)), database_(file_) {
  const std::map<std::string, std::string> tables{
      {"done", "(source TEXT PRIMARY KEY, count INTEGER)"},
      {"items", "(id TEXT PRIMARY KEY, is_located INTEGER, json TEXT)"},
      {"codes", "(code TEXT PRIMARY KEY, id TEXT)"},
      {"subclasses", "(id TEXT, parent TEXT, PRIMARY KEY (id, parent)) WITHOUT ROWID"},
      {"titles", "(title TEXT PRIMARY KEY, id TEXT) WITHOUT ROWID"},
      {"sentences", "(id TEXT PRIMARY KEY, sentence TEXT)"},
      {"links", "(text TEXT, title TEXT, count INTEGER, PRIMARY KEY (text, title)) WITHOUT ROWID"}};
  for (const auto& [name, columns] : tables)
    database_.run(std::format("CREATE TABLE IF NOT EXISTS {} {}", name, columns));
  database_.run("CREATE INDEX IF NOT EXISTS titles_by_id ON titles (id)");
  database_.run("CREATE INDEX IF NOT EXISTS links_by_title ON links (title)");
  if (done(settings) != 0) {
    spdlog::info("Resuming from {}", file_.string());
    return;
  }
  for (const auto& [name, columns] : tables) database_.run("DELETE FROM " + name);
  set_done(settings, 1);
}

void ItemStore::discard() const {
  std::filesystem::remove(file_);
  std::filesystem::remove(file_.string() + "-journal");
}

void ItemStore::read_dump(const std::filesystem::path& dump, DumpReader reader) {
  const std::string source = stamp_of(dump);
  if (done(source + " whole") != 0) return;
  reader.lines_to_skip = done(source + " lines");
  reader.on_progress = [&](size_t lines) { set_done(source + " lines", lines); };
  reader.read(dump);
  set_done(source + " whole", 1);
}

size_t ItemStore::done(const std::string& source) {
  return std::stoul("0" + database_.value("SELECT count FROM done WHERE source = ?", {source}));
}

void ItemStore::set_done(const std::string& source, size_t count) {
  database_.run("REPLACE INTO done VALUES (?, ?)", {source, std::to_string(count)});
  database_.commit();
}

void ItemStore::add(const Item& item) {
  database_.run("REPLACE INTO items VALUES (?, ?, ?)",
                {item.id, item.point.empty() ? "0" : "1", nlohmann::json(item).dump()});
  if (!item.is_dissolved && (item.kind == "country" || item.kind == "department"))
    database_.run("REPLACE INTO codes VALUES (?, ?)", {item.kind + item.code, item.id});
}

void ItemStore::add_subclass(const std::string& id, const std::string& parent) {
  database_.run("REPLACE INTO subclasses VALUES (?, ?)", {id, parent});
}

void ItemStore::add_title(const std::string& title, const std::string& id) {
  database_.run("REPLACE INTO titles VALUES (?, ?)", {title, id});
}

void ItemStore::add_sentence(const std::string& id, const std::string& sentence) {
  database_.run("REPLACE INTO sentences VALUES (?, ?)", {id, sentence});
}

void ItemStore::add_link(const std::string& text, const std::string& title) {
  database_.run("INSERT INTO links VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
                {text, title});
}

std::optional<Item> ItemStore::find(const std::string& id) {
  const std::string json = database_.value("SELECT json FROM items WHERE id = ?", {id});
  return json.empty() ? std::nullopt : std::optional(nlohmann::json::parse(json).get<Item>());
}

std::string ItemStore::id_with_code(const std::string& kind, const std::string& code) {
  return database_.value("SELECT id FROM codes WHERE code = ?", {kind + code});
}

std::string ItemStore::id_with_title(const std::string& title) {
  return database_.value("SELECT id FROM titles WHERE title = ?", {title});
}

std::string ItemStore::sentence_of(const std::string& id) {
  return database_.value("SELECT sentence FROM sentences WHERE id = ?", {id});
}

std::vector<std::string> ItemStore::wikipedia_names(const std::string& id) {
  return database_.run(
      "SELECT title FROM titles WHERE id = ?1 UNION "
      "SELECT text FROM titles JOIN links AS own USING (title) WHERE id = ?1 GROUP BY text "
      "HAVING 2 * SUM(count) > (SELECT SUM(count) FROM links WHERE text = own.text)",
      {id});
}

ItemStore::RankedClass ItemStore::nearest_class(const std::string& type) {
  constexpr size_t kMaxSteps = 6;  // Further up, Wikidata's classes lead anywhere.
  static const auto kRowOfType = [] {
    std::map<std::string, size_t> rows;
    for (size_t row = 0; row < class_rows().size(); ++row) {
      for (const std::string& id : split(class_rows()[row][2], ' ')) rows[id] = row;
    }
    return rows;
  }();
  const auto [entry, is_new] = classes_.try_emplace(type, SIZE_MAX, 0);
  RankedClass& best = entry->second;
  std::set<std::string> level{type};
  for (size_t steps = 0; is_new && steps <= kMaxSteps && best.first == SIZE_MAX; ++steps) {
    for (const std::string& id : std::exchange(level, {})) {
      if (const auto row = kRowOfType.find(id); row != kRowOfType.end())
        best = std::min(best, RankedClass(steps, row->second));
      for (std::string& parent : database_.run("SELECT parent FROM subclasses WHERE id = ?", {id}))
        level.insert(std::move(parent));
    }
  }
  return best;
}

std::optional<ItemClass> ItemStore::class_of(const Item& item) {
  RankedClass best(SIZE_MAX, 0);
  for (const std::string& type : item.types) best = std::min(best, nearest_class(type));
  if (best.first == SIZE_MAX) return std::nullopt;
  return ItemClass{class_rows()[best.second][0], class_rows()[best.second][1]};
}

void ItemStore::for_each_located(const std::function<void(Item&)>& visit) {
  Progress progress("Writing places",
                    std::stoul(database_.value("SELECT COUNT(*) FROM items WHERE is_located")));
  database_.for_each("SELECT json FROM items WHERE is_located", {}, [&](Database::Row& row) {
    auto item = nlohmann::json::parse(row[0]).get<Item>();
    visit(item);
    progress.advance(1);
  });
}

std::string stamp_of(const std::filesystem::path& file) {
  std::error_code reported_later;
  return std::format(
      "{} {} {}\n", file.filename().string(), std::filesystem::file_size(file, reported_later),
      std::filesystem::last_write_time(file, reported_later).time_since_epoch().count());
}

}  // namespace zouave::ingest
