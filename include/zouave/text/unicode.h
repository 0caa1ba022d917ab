#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace zouave::text {

/// A half-open range. Positions in a text count code points.
struct Span {
  size_t begin = 0;
  size_t end = 0;

  [[nodiscard]] size_t size() const { return end - begin; }
  [[nodiscard]] bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Span&) const = default;
};

/// Throws Error, naming the byte, if `utf8` is not valid.
std::u32string decode(std::string_view utf8);
std::string encode(std::u32string_view text);

bool is_letter(char32_t c);  ///< Combining accents count as letters.
bool is_digit(char32_t c);
bool is_upper(char32_t c);
bool is_lower(char32_t c);
bool is_space(char32_t c);      ///< Control characters count as spaces.
bool is_invisible(char32_t c);  ///< Joiners, soft hyphens, variation selectors.
inline bool is_word_character(char32_t c) { return is_letter(c) || is_digit(c); }

/// Without the spaces and invisible characters at its ends.
std::string trim(std::string_view utf8);
/// With control characters as spaces, so that a text cannot send escape codes to a terminal.
std::string printable(std::string_view utf8);
std::string to_lower(std::string_view utf8);
std::string to_upper(std::string_view utf8);
std::string strip_accents(std::string_view utf8);

/// Appends `c` in lower case, without accents, styling or ligatures.
void append_folded(char32_t c, std::string& out);

}  // namespace zouave::text
