#include "zouave/link/inputs.h"

#include <algorithm>
#include <cmath>

namespace zouave::link {
namespace {

constexpr size_t kWindowMarginTokens = 16;
constexpr size_t kMaxNameTokens = 20;
constexpr size_t kMaxDescriptionTokens = 11;
constexpr size_t kContextTokens = 9;

int64_t name_class(const kb::NameMatch& match, const kb::Gazetteer& gazetteer) {
  using kb::Category;
  const float prominence = gazetteer.prominence(match.place);
  if (match.form == kb::Form::kCode) return 0;
  if (match.form == kb::Form::kNickname) return 1;
  if (match.form >= kb::Form::kHead)
    return match.form == kb::Form::kHead && prominence > 3.7F ? 2 : 3;
  switch (gazetteer.category(match.place)) {
    case Category::kDepartment:
    case Category::kRegion:
    case Category::kCountry:
      return 4;
    case Category::kRiver:
      return 5;
    case Category::kNature:
    case Category::kSubdivision:
      return 6;
    case Category::kSite:
    case Category::kOther:
      return 7;
    default:
      break;
  }
  if (prominence > 4.3F) return 8;
  if (gazetteer.category(match.place) == Category::kCity) return 9;
  return prominence > 3.3F && match.form == kb::Form::kName ? 10 : 11;
}

// "Alès est une commune française" says no more than "commune française", after the name.
std::u32string gist(const kb::PlaceView& place) {
  constexpr size_t kMaxCharacters = 120;
  std::u32string description = text::decode(place.description).substr(0, 2 * kMaxCharacters);
  for (const std::u32string_view verb : {U" est une ", U" est un "}) {
    const size_t at = description.find(verb);
    if (at <= place.name.size() + 4) return description.substr(at + verb.size(), kMaxCharacters);
  }
  return description.substr(0, kMaxCharacters);
}

// Some tokens of a passage, with the hint for their role.
struct Part {
  const text::Passage& passage;
  text::Span tokens;
  int64_t role;

  [[nodiscard]] bool has_word(const std::string& key) const {
    for (size_t i = tokens.begin; i < tokens.end; ++i) {
      const auto word = passage.tokens[i].word;
      if (word && passage.words[*word].key == key) return true;
    }
    return false;
  }

  void add_to(nn::Batch& batch, std::initializer_list<const Part*> compared = {}) const {
    for (size_t i = tokens.begin; i < tokens.end; ++i) {
      const text::Token& token = passage.tokens[i];
      const auto shares_word = [&](const Part* other) {
        return token.word && other->has_word(passage.words[*token.word].key);
      };
      batch.add_token(token.id, role + (std::ranges::any_of(compared, shares_word) ? 1 : 0));
    }
  }
};

Part start_of(const text::Passage& passage, size_t max_tokens, int64_t role) {
  return {passage, {0, std::min(passage.tokens.size(), max_tokens)}, role};
}

}  // namespace

std::vector<int64_t> name_hints(const text::Passage& post, std::span<const kb::NameRun> names,
                                const kb::Gazetteer& gazetteer) {
  std::vector<int64_t> of_word(post.words.size(), hint::kNone);
  for (const kb::NameRun& run : names) {
    const int64_t first = hint::kNameRuns + 2 * name_class(run.best, gazetteer);
    for (size_t word = run.words.begin; word < run.words.end; ++word)
      of_word[word] = first + (word > run.words.begin ? 1 : 0);
  }
  std::vector<int64_t> hints;
  hints.reserve(post.tokens.size());
  for (const text::Token& token : post.tokens)
    hints.push_back(token.word ? of_word[*token.word] : hint::kNone);
  return hints;
}

void Inputs::add_post(const text::Passage& post, std::span<const int64_t> hints,
                      nn::Batch& batch) const {
  const size_t count = post.tokens.size();
  for (size_t done = 0; done < count;) {
    const size_t begin = done - std::min(done, kWindowMarginTokens);
    const size_t end = std::min(begin + kWindowTokens, count);
    const size_t trusted_end = end == count ? end : end - kWindowMarginTokens;
    batch.add_token(tokenizer_.vocabulary().begin, hint::kNone);
    for (size_t i = begin; i < end; ++i) {
      batch.add_token(post.tokens[i].id, hints[i]);
      if (i >= done && i < trusted_end) batch.keep_last();
    }
    close(batch);
    done = trusted_end;
  }
}

int64_t Inputs::add_entity(kb::PlaceIndex place, nn::Batch& batch) const {
  const text::Passage name = tokenizer_.read(text::decode(gazetteer_[place].name));
  const text::Passage description = tokenizer_.read(gist(gazetteer_[place]));
  const size_t name_size = std::min(name.tokens.size(), kMaxNameTokens);
  open_entity(place, batch);
  for (size_t i = 0; i < name_size; ++i) {
    batch.add_token(name.tokens[i].id, hint::kName);
    batch.keep_last();
  }
  add_marker(Marker::kTitle, batch);
  start_of(description, kMaxDescriptionTokens, hint::kDescription).add_to(batch);
  close(batch);
  return static_cast<int64_t>(1 + name_size);
}

void Inputs::add_pair(const text::Passage& post, text::Span mention_tokens, kb::PlaceIndex place,
                      nn::Batch& batch) const {
  const text::Passage name_text = tokenizer_.read(text::decode(gazetteer_[place].name));
  const text::Passage description_text = tokenizer_.read(gist(gazetteer_[place]));
  const Part name = start_of(name_text, kMaxNameTokens, hint::kName);
  const Part description = start_of(description_text, kMaxDescriptionTokens, hint::kDescription);
  const auto [begin, end] = mention_tokens;
  const Part before{post, {begin - std::min(begin, kContextTokens), begin}, hint::kContext};
  const Part mention{post, {begin, std::min(end, begin + kMaxNameTokens)}, hint::kMention};
  const Part after{post, {end, std::min(end + kContextTokens, post.tokens.size())}, hint::kContext};

  open_entity(place, batch);
  before.add_to(batch, {&description});
  add_marker(Marker::kStart, batch);
  mention.add_to(batch, {&name});
  add_marker(Marker::kEnd, batch);
  after.add_to(batch, {&description});
  batch.add_token(tokenizer_.vocabulary().end, hint::kNone);
  name.add_to(batch, {&mention});
  add_marker(Marker::kTitle, batch);
  description.add_to(batch, {&before, &after});
  close(batch);
}

void Inputs::add_marker(Marker marker, nn::Batch& batch) const {
  const auto offset = static_cast<int64_t>(marker);
  batch.add_token(tokenizer_.size() + offset, hint::kMarkers + offset);
}

void Inputs::open_entity(kb::PlaceIndex place, nn::Batch& batch) const {
  const int64_t step =
      std::clamp<int64_t>(std::lround(2 * gazetteer_.prominence(place)) - 3, 0, 11);
  batch.add_token(tokenizer_.vocabulary().begin, hint::kProminence + step);
  batch.keep_last();
}

void Inputs::close(nn::Batch& batch) const {
  batch.add_token(tokenizer_.vocabulary().end, hint::kNone);
  batch.end_sequence();
}

}  // namespace zouave::link
