#include "zouave/kb/name_index.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "zouave/base/resources.h"

namespace zouave::kb {
namespace {

struct Entry {
  std::string key;
  NameMatch match;
};

uint32_t letters_of(std::string_view key) {
  uint32_t letters = 0;
  for (const char c : key) letters |= 1U << (static_cast<unsigned>(c) % 32);
  return letters;
}

// "toulouuuuse" gives "toulouse". Double letters are usually meant, and stay.
std::string without_stretching(std::string_view key) {
  std::string out;
  for (size_t at = 0; at < key.size();) {
    const size_t end = std::min(key.find_first_not_of(key[at], at), key.size());
    out.append(end - at > 2 ? 1 : end - at, key[at]);
    at = end;
  }
  return out;
}

void add_nicknames(const Gazetteer& gazetteer, std::vector<Entry>& entries) {
  const auto rows = resource_rows("nicknames.tsv");
  std::map<std::string, std::vector<PlaceIndex>> named;
  for (const auto& row : rows) named[text::name_key(row[0])];
  for (const Entry& entry : entries) {
    if (entry.match.form != Form::kName) continue;
    if (const auto found = named.find(entry.key); found != named.end())
      found->second.push_back(entry.match.place);
  }
  for (const auto& row : rows) {
    std::vector<PlaceIndex> places = named[text::name_key(row[0])];
    std::erase_if(places, [&](PlaceIndex place) {
      return row.size() > 2 && gazetteer[place].department != row[2];
    });
    if (places.empty()) continue;
    const PlaceIndex place =
        std::ranges::max(places, {}, [&](PlaceIndex p) { return gazetteer.prominence(p); });
    for (const std::string& nickname : split(row[1], ',')) {
      const auto word_count =
          static_cast<uint8_t>(text::split_words(text::decode(nickname)).size());
      entries.push_back({text::name_key(nickname), {place, Form::kNickname, word_count}});
    }
  }
}

}  // namespace

size_t edit_distance(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  std::vector<size_t> rows(3 * width);
  const auto cell = [&](size_t i, size_t j) -> size_t& { return rows[i % 3 * width + j]; };
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        best = std::min({cell(i - 1, j) + 1, cell(i, j - 1) + 1,
                         cell(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = std::min(best, cell(i - 2, j - 2) + 1);
      cell(i, j) = best;
    }
  }
  return cell(a.size(), b.size());
}

NameIndex::NameIndex(const Gazetteer& gazetteer) : gazetteer_(gazetteer) {
  std::vector<Entry> entries;
  for (PlaceIndex place = 0; place < gazetteer.size(); ++place) {
    for (NameForm& form : name_forms(gazetteer[place])) {
      entries.push_back(
          {std::move(form.key),
           {place, form.form, static_cast<uint8_t>(std::min<size_t>(form.word_count, 255))}});
    }
  }
  add_nicknames(gazetteer, entries);
  std::ranges::sort(entries, {}, [&](const Entry& entry) {
    return std::tuple(std::string_view(entry.key), entry.match.form,
                      -gazetteer.prominence(entry.match.place), entry.match.place);
  });
  for (Entry& entry : entries) {
    if (keys_.empty() || keys_.back().text != entry.key) {
      const uint32_t letters = letters_of(entry.key);
      keys_.push_back({std::move(entry.key), letters, static_cast<uint32_t>(matches_.size()), 0});
    }
    matches_.push_back(entry.match);
    ++keys_.back().match_count;
  }
}

std::vector<NameIndex::Key>::const_iterator NameIndex::first_key_from(std::string_view key) const {
  return std::ranges::lower_bound(keys_, key, {},
                                  [](const Key& k) { return std::string_view(k.text); });
}

std::span<const NameMatch> NameIndex::matches_of(const Key& key) const {
  return std::span(matches_).subspan(key.first_match, key.match_count);
}

std::span<const NameMatch> NameIndex::exact(std::string_view key) const {
  const auto found = first_key_from(key);
  return found != keys_.end() && found->text == key ? matches_of(*found)
                                                    : std::span<const NameMatch>();
}

std::span<const NameMatch> NameIndex::neighbours(std::string_view key, size_t each_side) const {
  const auto found = first_key_from(key);
  const size_t middle = found == keys_.end() ? matches_.size() : found->first_match;
  const size_t begin = middle - std::min(middle, each_side);
  return std::span(matches_).subspan(begin, std::min(middle + each_side, matches_.size()) - begin);
}

std::vector<NameMatch> NameIndex::approximate(std::string_view written) const {
  constexpr size_t kMinLetters = 4;
  constexpr size_t kMaxLetters = 60;
  constexpr float kMinClippedProminence =
      3.7F;  // Only towns that many people talk about are clipped.
  const std::string key = without_stretching(written);
  if (key.size() < kMinLetters || key.size() > kMaxLetters) return {};
  const size_t max_edits = key.size() < 8 ? 1 : 2 + key.size() / 16;
  const uint32_t letters = letters_of(key);

  std::vector<NameMatch> found;
  const auto add = [&](const Key& name, Form form, size_t edits) {
    for (const NameMatch& match : matches_of(name)) {
      if (match.form > (form == Form::kTypo ? Form::kHead : Form::kNoArticle)) break;
      if (form == Form::kClipped && gazetteer_.prominence(match.place) < kMinClippedProminence)
        continue;
      const size_t cost = edits + (match.form == Form::kHead ? 1 : 0);
      found.push_back(
          {match.place, form, match.word_count, static_cast<uint8_t>(std::min<size_t>(cost, 255))});
    }
  };
  // People rarely mistype the first letter.
  for (auto name = first_key_from(key.substr(0, 1)); name != keys_.end() && name->text[0] == key[0];
       ++name) {
    const size_t size_gap =
        std::max(name->text.size(), key.size()) - std::min(name->text.size(), key.size());
    const bool may_be_close =
        size_gap <= max_edits &&
        std::cmp_less_equal(std::popcount(name->letters ^ letters), 2 * max_edits);
    if (const size_t edits = may_be_close ? edit_distance(key, name->text) : SIZE_MAX;
        edits <= max_edits) {
      add(*name, Form::kTypo, edits);
    } else if ((name->letters & letters) == letters && name->text.starts_with(key)) {
      add(*name, Form::kClipped, size_gap);
    }
  }
  return found;
}

std::vector<NameRun> NameIndex::scan(std::span<const text::Word> words) const {
  constexpr size_t kMaxWords = 10;
  std::vector<NameRun> runs;
  for (size_t begin = 0; begin < words.size();) {
    std::optional<NameRun> longest;
    std::string key;
    for (size_t end = begin + 1; end <= std::min(words.size(), begin + kMaxWords); ++end) {
      key += words[end - 1].key;
      const auto name = first_key_from(key);
      if (name == keys_.end() || !name->text.starts_with(key)) break;
      if (name->text != key) continue;
      // Words may run together ("larochelle"), but "a vers" is not Avers.
      const auto matches = matches_of(*name);
      const auto best = std::ranges::find_if(
          matches, [&](const NameMatch& match) { return match.word_count >= end - begin; });
      if (best != matches.end()) longest = {{begin, end}, *best};
    }
    if (longest) runs.push_back(*longest);
    begin = longest ? longest->words.end : begin + 1;
  }
  return runs;
}

}  // namespace zouave::kb
