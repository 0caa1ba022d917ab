#pragma once

#include <string>
#include <vector>

#include "zouave/text/unicode.h"

namespace zouave::text {

/// A run of letters and digits.
struct Word {
  std::string key;  ///< Folded, with "st" and "ste" written out.
  Span span;
};

std::vector<Word> split_words(std::u32string_view text);

/// What all spellings of a name share: "St-Étienne" and "saint etienne" give "saintetienne".
std::string name_key(std::string_view name);

}  // namespace zouave::text
