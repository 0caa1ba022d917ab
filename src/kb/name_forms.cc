#include "zouave/kb/name_forms.h"

#include <algorithm>
#include <set>
#include <span>

#include "zouave/base/resources.h"

namespace zouave::kb {
namespace {

using Words = std::span<const text::Word>;
using WordSet = std::set<std::string, std::less<>>;

WordSet words_of_class(std::string_view word_class) {
  WordSet words;
  for (const auto& row : resource_rows("name_words.tsv")) {
    if (row[0] != word_class) continue;
    for (const std::string& word : split(row[1], ' ')) words.insert(word);
  }
  return words;
}

bool is_joiner(const text::Word& word) {
  static const WordSet kJoiners = words_of_class("joiner");
  return kJoiners.contains(word.key);
}

bool is_generic(const text::Word& word) {
  static const WordSet kGenerics = words_of_class("generic");
  return kGenerics.contains(word.key);
}

bool is_weak(const text::Word& word) {
  static const WordSet kWeak = words_of_class("weak");
  return is_joiner(word) || is_generic(word) || kWeak.contains(word.key);
}

NameForm form_of(Words words, Form form) {
  NameForm made{{}, form, words.size(), {words.front().span.begin, words.back().span.end}};
  for (const text::Word& word : words) made.key += word.key;
  return made;
}

Words without_article(Words words) {
  return words.subspan(words.size() > 1 && is_article(words[0].key) ? 1 : 0);
}

// "lac de Garde" gives "Garde".
Words without_generic(Words words) {
  if (!is_generic(words[0])) return words;
  const auto first =
      std::ranges::find_if(words, [](const auto& w) { return !is_generic(w) && !is_joiner(w); });
  return first == words.end() ? words : Words(first, words.end());
}

void add_short_forms(Words words, std::vector<NameForm>& forms) {
  for (size_t count = 1; count < words.size(); ++count) {
    const Words head = words.first(count);
    if (!is_joiner(head.back()) && !std::ranges::all_of(head, is_weak)) {
      forms.push_back(form_of(head, Form::kHead));
      if (const Words bare = without_article(head); bare.size() < count)
        forms.push_back(form_of(bare, Form::kHead));
    }
    const Words tail = words.subspan(count);
    if (!is_joiner(tail[0]) && !std::ranges::all_of(tail, is_weak))
      forms.push_back(form_of(tail, Form::kTail));
  }
}

}  // namespace

bool is_article(std::string_view word) {
  return word == "le" || word == "la" || word == "les" || word == "l";
}

bool is_street_word(std::string_view word) {
  static const WordSet kStreets = words_of_class("street");
  return kStreets.contains(word);
}

Locality locality_of(std::string_view name) {
  static const WordSet kCommon = words_of_class("common");
  static const WordSet kVenues = words_of_class("venue");
  const auto words = text::split_words(text::decode(name));
  if (words.empty()) return Locality::kNone;
  const std::string& first = without_article(words)[0].key;
  if (is_street_word(first) || kCommon.contains(first)) return Locality::kInEveryTown;
  return kVenues.contains(first) ? Locality::kVenue : Locality::kNone;
}

bool is_in_every_town(const PlaceView& place) {
  return locality_of(place.name) == Locality::kInEveryTown ||
         locality_of(place.kind) == Locality::kInEveryTown;
}

std::vector<NameForm> name_forms(const PlaceView& place) {
  constexpr size_t kMaxShortenedWords = 12;
  const Category category = category_of(place.kind);
  const auto name = text::split_words(text::decode(place.name));
  if (name.empty()) return {};
  std::vector<NameForm> forms{form_of(name, Form::kName)};
  const Words bare = without_article(name);
  if (bare.size() < name.size()) forms.push_back(form_of(bare, Form::kNoArticle));
  if (const Words core = without_generic(bare); core.size() < bare.size()) {
    const bool natural = category == Category::kNature || category == Category::kRiver;
    forms.push_back(form_of(core, natural ? Form::kNoArticle : Form::kTail));
  }
  // A part of "rue de Lyon" or "gare du Nord" is the name of something else.
  if (name.size() <= kMaxShortenedWords && category != Category::kRegion &&
      category != Category::kOther)
    add_short_forms(name, forms);

  for (const std::string& alias : split(place.aliases, '\n')) {
    if (const auto words = text::split_words(text::decode(alias)); !words.empty()) {
      forms.push_back(form_of(words, Form::kAlias));
    }
  }
  if (category == Category::kDepartment && !place.department.empty()) {
    forms.push_back({text::name_key(place.department), Form::kCode, 2, {}});  // Two words: "9-3".
  }
  return forms;
}

}  // namespace zouave::kb
