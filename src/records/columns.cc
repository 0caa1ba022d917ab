#include "zouave/records/columns.h"

#include <algorithm>
#include <format>

#include "zouave/base/resources.h"
#include "zouave/text/words.h"

namespace zouave::records {

Columns::Columns(std::string_view record_kind) {
  for (const auto& row : resource_rows("columns.tsv")) {
    if (row[0] != record_kind) continue;
    size_t rank = 0;
    for (const std::string& heading : split(row[2], ' ')) headings_[heading] = {row[1], rank++};
  }
}

Columns::Match Columns::match(std::span<const std::string> headings) const {
  constexpr size_t kFirstWordRank = 1000;
  std::map<std::string, std::vector<std::pair<size_t, size_t>>> ranked;
  for (size_t position = 0; position < headings.size(); ++position) {
    const auto words = text::split_words(text::decode(headings[position]));
    if (const auto whole = headings_.find(text::name_key(headings[position]));
        whole != headings_.end()) {
      ranked[whole->second.field].emplace_back(whole->second.rank, position);
    } else if (const auto first = headings_.find(words.empty() ? "" : words[0].key + "*");
               first != headings_.end()) {
      ranked[first->second.field].emplace_back(kFirstWordRank + first->second.rank, position);
    }
  }
  Match found;
  for (auto& [field, choices] : ranked) {
    std::ranges::sort(choices);
    if (choices.size() > 1 && choices[0].first == choices[1].first) {
      found.ambiguity =
          std::format(R"("{:.40}" and "{:.40}" could both be the {}; rename one)",
                      headings[choices[0].second], headings[choices[1].second], field);
    }
    found.positions[field] = choices[0].second;
    found.whole_headings += choices[0].first < kFirstWordRank ? 1 : 0;
  }
  return found;
}

}  // namespace zouave::records
