#pragma once

#include <optional>
#include <unordered_map>

#include "database.h"
#include "dump_reader.h"
#include "zouave/kb/place.h"

namespace zouave::ingest {

/// What a gazetteer or a corpus needs of a Wikidata item.
struct Item {
  std::string id;
  std::string name;
  std::vector<std::string> aliases;
  std::string kind;  ///< If a code or a query tells it; else `types` do.
  std::vector<std::string> types;
  std::vector<double> point;  ///< Latitude and longitude, or nothing.
  double population = 0;
  double radius_km = 0;
  std::vector<std::string> parents;
  std::string country;  ///< An item's id or an ISO code.
  std::string code;     ///< Its own: ISO for a country, INSEE in France.
  bool is_dissolved = false;
};

/// For `Item::point`: nothing unless it is on the globe. Some editors count longitudes to 360.
std::vector<double> point_at(double latitude, double longitude);

/// A row of `resources/wikidata_types.tsv`.
struct ItemClass {
  std::string kind;   ///< "-" if it is not a place.
  std::string label;  ///< Of its mentions.
};

/// Wikidata's items and Wikipedia's titles in a work file. They are joined there, so that memory
/// does not grow with the dumps and a stopped import goes on from where it was.
class ItemStore {
 public:
  /// Empties a file that was filled under other `settings`.
  ItemStore(std::filesystem::path file, const std::string& settings);
  /// Deletes the file, once the import is over.
  void discard() const;

  /// Has `reader` read the lines of a dump that an earlier run has not.
  void read_dump(const std::filesystem::path& dump, DumpReader reader);
  /// How many of a source's lines or pages are in the store.
  size_t done(const std::string& source);
  void set_done(const std::string& source, size_t count);

  void add(const Item& item);
  void add_subclass(const std::string& id, const std::string& parent);
  void add_title(const std::string& title, const std::string& id);
  void add_sentence(const std::string& id, const std::string& sentence);
  void add_link(const std::string& text, const std::string& title);

  std::optional<Item> find(const std::string& id);
  /// The id of the country or department with that code, or "".
  std::string id_with_code(const std::string& kind, const std::string& code);
  std::string id_with_title(const std::string& title);
  std::string sentence_of(const std::string& id);
  /// An item's titles and redirects, and the link texts that lead to it more often than not.
  std::vector<std::string> wikipedia_names(const std::string& id);
  /// The nearest known class above the item's types.
  std::optional<ItemClass> class_of(const Item& item);
  /// The items that have a point, with progress.
  void for_each_located(const std::function<void(Item&)>& visit);

 private:
  using RankedClass = std::pair<size_t, size_t>;  ///< Steps up, then the row.
  RankedClass nearest_class(const std::string& type);

  std::filesystem::path file_;
  Database database_;
  std::unordered_map<std::string, RankedClass> classes_;
};

/// The size and date of a file, to notice that it is not the one that an import began with.
std::string stamp_of(const std::filesystem::path& file);

}  // namespace zouave::ingest
