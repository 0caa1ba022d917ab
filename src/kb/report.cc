#include "zouave/kb/report.h"

#include <map>

#include "zouave/base/error.h"
#include "zouave/kb/place_files.h"

namespace zouave::kb {

std::string summary_of(const Gazetteer& gazetteer, PlaceIndex place) {
  const PlaceView entry = gazetteer[place];
  const auto parent = gazetteer.parent(place);
  const std::string_view where = parent ? gazetteer[*parent].name : entry.town;
  return text::printable(std::format("{}{}, {}, {}", entry.name,
                                     where.empty() ? "" : std::format(" ({})", where),
                                     entry.kind.empty() ? "place" : entry.kind, entry.id));
}

void report_kinds(const Gazetteer& gazetteer, std::ostream& out) {
  std::map<std::string_view, size_t> counts;
  for (PlaceIndex place = 0; place < gazetteer.size(); ++place) ++counts[gazetteer[place].kind];
  for (const auto& [kind, count] : counts)
    out << std::format("{:>9} {}\n", count,
                       kind.empty() ? "without a kind" : text::printable(kind));
  out << std::format("{:>9} in all\n", gazetteer.size());
}

void report_place(const Gazetteer& gazetteer, std::string_view id, std::ostream& out) {
  const auto place = gazetteer.find(id);
  if (!place)
    throw Error("the gazetteer has no place with the id {}; kb search looks for a name", id);
  const PlaceView entry = gazetteer[*place];
  out << format_place(copy_of(entry)) << '\n';
  for (const PlaceIndex ancestor : gazetteer.ancestors(*place))
    out << "in " << summary_of(gazetteer, ancestor) << '\n';
  for (const NameForm& form : name_forms(entry))
    out << std::format("{}: {}\n", name_of(form.form), form.key);
  if (category_of(entry.kind) == Category::kOther && is_in_every_town(entry))
    out << "It links only where a post names its town.\n";
}

void report_matches(const Catalog& catalog, std::string_view name, std::ostream& out) {
  constexpr size_t kMaxShown = 15;
  const std::string key = text::name_key(name);
  const auto exact = catalog.names.exact(key);
  const std::vector<NameMatch> near =
      exact.empty() ? catalog.names.approximate(key) : std::vector<NameMatch>();
  const std::span<const NameMatch> matches = exact.empty() ? near : exact;
  out << std::format("Names that match \"{}\": {}\n", key, matches.size());
  for (const NameMatch& match : matches.first(std::min(matches.size(), kMaxShown)))
    out << std::format("  {:<16} {}\n", name_of(match.form),
                       summary_of(catalog.gazetteer, match.place));
}

}  // namespace zouave::kb
