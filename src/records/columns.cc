#include "zouave/records/columns.h"

#include <algorithm>

#include "zouave/base/error.h"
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

std::map<std::string, size_t> Columns::match(std::span<const std::string> headings) const {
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
  std::map<std::string, size_t> positions;
  for (auto& [field, choices] : ranked) {
    std::ranges::sort(choices);
    if (choices.size() > 1 && choices[0].first == choices[1].first) {
      throw Error(R"("{}" and "{}" could both be the {}; rename one)", headings[choices[0].second],
                  headings[choices[1].second], field);
    }
    positions[field] = choices[0].second;
  }
  return positions;
}

}  // namespace zouave::records
