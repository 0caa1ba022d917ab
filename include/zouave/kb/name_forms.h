#pragma once

#include <array>
#include <utility>

#include "zouave/kb/place.h"
#include "zouave/text/words.h"

namespace zouave::kb {

/// How a text relates to a place's name, from the surest to the least sure.
enum class Form : uint8_t {
  kName,
  kNoArticle,  ///< "Havre", "Léman"
  kAlias,
  kNickname,  ///< "stras"
  kCode,      ///< "06"
  kHead,      ///< "Clermont", "La Teste"
  kTail,      ///< "Tyrosse", "Tricastin"
  kTypo,      ///< "marseile", "toulouuuse"
  kClipped,   ///< "montpel"
};
constexpr size_t kFormCount = 9;

constexpr std::string_view name_of(Form form) {
  return std::array<std::string_view, kFormCount>{
      "name",        "without article", "alias", "nickname", "code",
      "first words", "last words",      "typo",  "clipped"}[std::to_underlying(form)];
}

struct NameForm {
  std::string key;  ///< As text::name_key gives it.
  Form form;
  size_t word_count;
  text::Span span;  ///< The part of the name or alias that it comes from.
};

/// The ways to write a place that follow from its name, aliases and code.
std::vector<NameForm> name_forms(const PlaceView& place);

/// What the first word of a name says about the place.
enum class Locality : uint8_t {
  kNone,
  kVenue,        ///< It is inside a town: a gymnasium, a bridge.
  kInEveryTown,  ///< And other towns have its namesakes: a street, a school, a church.
};

Locality locality_of(std::string_view name);
/// Whether a place's name or kind is that of a street, a school or a church.
bool is_in_every_town(const PlaceView& place);

/// Whether a folded word is one such as "rue".
bool is_street_word(std::string_view word);

/// Whether a folded word is one of "le", "la", "les" and "l".
bool is_article(std::string_view word);

}  // namespace zouave::kb
