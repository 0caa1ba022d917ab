#pragma once

#include <string>
#include <vector>

#include "zouave/text/unicode.h"

namespace zouave::text {

enum class Zone : uint8_t { kProse, kHashtag, kUrl };

/// A text as the encoder reads it, with the origin of each code point.
struct CleanText {
  std::u32string text;
  std::vector<Span> sources;  ///< Positions in the caller's text.
  std::vector<Zone> zones;
};

/// Undoes HTML escapes, shrinks URLs to one word, opens hashtags and handles, and parts words from
/// the punctuation before them, so that a name has the same tokens wherever it stands.
CleanText clean(std::u32string_view text);

}  // namespace zouave::text
