#pragma once

#include <span>

#include "zouave/link/reading.h"

namespace zouave::link {

/// The mentions of the likeliest valid BIO sequence, given kTagCount log-probabilities for each
/// token. No mention touches a URL, or begins or ends inside a word unless that is a hashtag.
std::vector<Mention> decode_mentions(std::u32string_view text, const text::Passage& passage,
                                     std::span<const float> tag_scores,
                                     std::span<const kb::NameRun> names);

}  // namespace zouave::link
