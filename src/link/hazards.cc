#include "zouave/link/hazards.h"

#include <algorithm>

#include "zouave/base/resources.h"

namespace zouave::link {
namespace {

// Folded and singular, with a space at each end so that a search finds whole words only.
std::string searchable(std::string_view phrase) {
  std::string out = " ";
  for (text::Word& word :
       text::split_words(text::clean(text::decode("#" + std::string(phrase))).text)) {
    if (word.key.ends_with('s') || word.key.ends_with('x')) word.key.pop_back();
    out += word.key + " ";
  }
  return out;
}

}  // namespace

std::optional<Concept> hazard_named(std::string_view mention) {
  static const auto kPhrases = [] {
    std::vector<std::pair<std::string, std::optional<Concept>>> phrases;
    for (const auto& row : resource_rows("hazards.tsv")) {
      const auto hazard = row[0] == "-" ? std::nullopt : std::optional<Concept>({row[0], row[1]});
      for (const std::string& phrase : split(row[2], ','))
        phrases.emplace_back(searchable(phrase), hazard);
    }
    std::ranges::stable_sort(phrases, std::greater(),
                             [](const auto& entry) { return entry.first.size(); });
    return phrases;
  }();
  const std::string words = searchable(mention);
  const auto found = std::ranges::find_if(
      kPhrases, [&](const auto& entry) { return words.contains(entry.first); });
  return found == kPhrases.end() ? std::nullopt : found->second;
}

}  // namespace zouave::link
