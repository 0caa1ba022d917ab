#pragma once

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

struct NameForm {
  std::string key;  ///< As text::name_key gives it.
  Form form;
  size_t word_count;
  text::Span span;  ///< The part of the name or alias that it comes from.
};

/// The ways to write a place that follow from its name, aliases and code.
std::vector<NameForm> name_forms(const Place& place);

/// Whether a folded word is one of "le", "la", "les" and "l".
bool is_article(std::string_view word);

}  // namespace zouave::kb
