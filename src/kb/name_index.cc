#include "zouave/kb/name_index.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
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

uint32_t group_of(char first_letter, size_t size) {
  return static_cast<uint32_t>(static_cast<uint8_t>(first_letter) << 8U |
                               std::min<size_t>(size, 255));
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

size_t edit_distance(std::string_view a, std::string_view b, size_t limit) {
  const size_t width = b.size() + 1;
  thread_local std::vector<size_t> rows;
  rows.resize(3 * width);
  size_t* row = rows.data();
  size_t* above = row + width;
  size_t* higher = above + width;
  std::iota(row, row + width, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::tie(higher, above, row) = std::tuple(above, row, higher);
    size_t lowest = row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], higher[j - 2] + 1);
      lowest = std::min(lowest, row[j]);
    }
    if (lowest > limit) return lowest;
  }
  return row[b.size()];
}

NameIndex::NameIndex(Gazetteer gazetteer) : gazetteer_(std::move(gazetteer)) {
  std::vector<Entry> entries;
  for (PlaceIndex place = 0; place < gazetteer_.size(); ++place) {
    for (NameForm& form : name_forms(gazetteer_[place])) {
      entries.push_back(
          {std::move(form.key),
           {place, form.form, static_cast<uint8_t>(std::min<size_t>(form.word_count, 255))}});
    }
  }
  add_nicknames(gazetteer_, entries);
  std::ranges::sort(entries, [&](const Entry& a, const Entry& b) {
    if (const int order = a.key.compare(b.key); order != 0) return order < 0;
    const auto rank = [&](const NameMatch& match) {
      return std::tuple(match.form, -gazetteer_.prominence(match.place), match.place);
    };
    return rank(a.match) < rank(b.match);
  });

  std::vector<char> text;
  std::vector<Key> keys;
  std::vector<NameMatch> matches;
  std::vector<Shape> shapes;
  const auto size_of = [](const auto& values) { return static_cast<uint32_t>(values.size()); };
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto& [key, match] = entries[i];
    if (i == 0 || entries[i - 1].key != key) {
      if (match.form <= Form::kHead)
        shapes.push_back({group_of(key[0], key.size()), letters_of(key), size_of(keys)});
      keys.push_back({size_of(text), size_of(key), size_of(matches), 0});
      text.insert(text.end(), key.begin(), key.end());
    }
    matches.push_back(match);
    ++keys.back().match_count;
  }
  std::ranges::stable_sort(shapes, {}, &Shape::group);
  text_ = SharedArray(std::move(text));
  keys_ = SharedArray(std::move(keys));
  matches_ = SharedArray(std::move(matches));
  shapes_ = SharedArray(std::move(shapes));
}

NameIndex::NameIndex(Gazetteer gazetteer, const std::shared_ptr<const ArrayFile>& file,
                     size_t first_array)
    : gazetteer_(std::move(gazetteer)),
      text_(file, first_array),
      keys_(file, first_array + 1),
      matches_(file, first_array + 2),
      shapes_(file, first_array + 3) {}

ByteArrays NameIndex::arrays() const {
  return {text_.bytes(), keys_.bytes(), matches_.bytes(), shapes_.bytes()};
}

std::span<const NameIndex::Key> NameIndex::keys_from(std::string_view key) const {
  return {std::ranges::partition_point(keys_, [&](const Key& k) { return text_of(k) < key; }),
          keys_.end()};
}

std::span<const NameMatch> NameIndex::matches_of(const Key& key) const {
  return matches_.subspan(key.first_match, key.match_count);
}

std::span<const NameMatch> NameIndex::exact(std::string_view key) const {
  const auto found = keys_from(key);
  return !found.empty() && text_of(found[0]) == key ? matches_of(found[0])
                                                    : std::span<const NameMatch>();
}

std::span<const NameMatch> NameIndex::neighbours(std::string_view key, size_t each_side) const {
  const auto found = keys_from(key);
  const size_t middle = found.empty() ? matches_.size() : found[0].first_match;
  const size_t begin = middle - std::min(middle, each_side);
  return matches_.subspan(begin, std::min(middle + each_side, matches_.size()) - begin);
}

std::vector<NameMatch> NameIndex::approximate(std::string_view written) const {
  constexpr size_t kMinLetters = 4;
  constexpr size_t kMaxLetters = 60;
  constexpr size_t kMaxNamesakes = 250;
  constexpr size_t kMaxLongerNames = 1000;
  constexpr float kMinClippedProminence =
      3.7F;  // Only towns that many people talk about are clipped.
  const std::string key = without_stretching(written);
  if (key.size() < kMinLetters || key.size() > kMaxLetters) return {};
  const size_t max_edits = key.size() < 8 ? 1 : 2 + key.size() / 16;
  const uint32_t letters = letters_of(key);

  std::vector<NameMatch> found;
  const auto add = [&](const Key& name, Form form, size_t edits) {
    const auto matches = matches_of(name);
    for (const NameMatch& match : matches.first(std::min(matches.size(), kMaxNamesakes))) {
      if (match.form > (form == Form::kTypo ? Form::kHead : Form::kNoArticle)) break;
      if (form == Form::kClipped && gazetteer_.prominence(match.place) < kMinClippedProminence)
        continue;
      const size_t cost = edits + (match.form == Form::kHead ? 1 : 0);
      found.push_back(
          {match.place, form, match.word_count, static_cast<uint8_t>(std::min<size_t>(cost, 255))});
    }
  };
  // People rarely mistype the first letter.
  std::vector<std::pair<uint32_t, size_t>> typos;
  const uint32_t first_group = group_of(key[0], key.size() - max_edits);
  const uint32_t last_group = group_of(key[0], key.size() + max_edits);
  for (auto shape =
           std::ranges::lower_bound(shapes_.begin(), shapes_.end(), first_group, {}, &Shape::group);
       shape != shapes_.end() && shape->group <= last_group; ++shape) {
    if (std::cmp_greater(std::popcount(shape->letters ^ letters), 2 * max_edits)) continue;
    const size_t edits = edit_distance(key, text_of(keys_[shape->key]), max_edits);
    if (edits <= max_edits) typos.emplace_back(shape->key, edits);
  }
  std::ranges::sort(typos);
  for (const auto& [name, edits] : typos) add(keys_[name], Form::kTypo, edits);
  const auto longer = keys_from(key);
  for (const Key& name : longer.first(std::min(longer.size(), kMaxLongerNames))) {
    if (!text_of(name).starts_with(key)) break;
    if (name.text_size > key.size() + max_edits)
      add(name, Form::kClipped, name.text_size - key.size());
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
      const auto names = keys_from(key);
      if (names.empty() || !text_of(names[0]).starts_with(key)) break;
      if (text_of(names[0]) != key) continue;
      // Words may run together ("larochelle"), but "a vers" is not Avers.
      const auto matches = matches_of(names[0]);
      const auto best = std::ranges::find_if(
          matches, [&](const NameMatch& match) { return match.word_count >= end - begin; });
      if (best != matches.end()) longest = {{begin, end}, *best, gazetteer_.category(best->place)};
    }
    if (longest) runs.push_back(*longest);
    begin = longest ? longest->words.end : begin + 1;
  }
  return runs;
}

}  // namespace zouave::kb
