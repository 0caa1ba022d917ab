#include "zouave/text/unicode.h"

#include <utf8proc.h>

#include <array>

#include "zouave/base/error.h"

namespace zouave::text {
namespace {

utf8proc_category_t category(char32_t c) { return utf8proc_category(static_cast<int32_t>(c)); }

void append(char32_t c, std::string& out) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto count = utf8proc_encode_char(static_cast<int32_t>(c), bytes.data());
  out.append(bytes.begin(), bytes.begin() + count);
}

std::u32string decompose(char32_t c, int options) {
  std::array<int32_t, 32> parts{};  // The longest decomposition in Unicode has 18.
  int boundary = 0;
  const auto count = utf8proc_decompose_char(
      static_cast<int32_t>(c), parts.data(), parts.size(),
      static_cast<utf8proc_option_t>(options | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK), &boundary);
  return {parts.begin(), parts.begin() + std::max<utf8proc_ssize_t>(count, 0)};
}

std::string map_characters(std::string_view utf8, int32_t (*map)(int32_t)) {
  std::string out;
  for (const char32_t c : decode(utf8))
    append(static_cast<char32_t>(map(static_cast<int32_t>(c))), out);
  return out;
}

}  // namespace

std::u32string decode(std::string_view utf8) {
  std::u32string text;
  text.reserve(utf8.size());
  for (size_t at = 0; at < utf8.size();) {
    int32_t c = 0;
    const auto count = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&utf8[at]),
                                        static_cast<utf8proc_ssize_t>(utf8.size() - at), &c);
    if (count < 0) throw Error("the text is not valid UTF-8 (byte {})", at);
    text.push_back(static_cast<char32_t>(c));
    at += static_cast<size_t>(count);
  }
  return text;
}

std::string encode(std::u32string_view text) {
  std::string utf8;
  for (const char32_t c : text) append(c, utf8);
  return utf8;
}

bool is_invisible(char32_t c) {
  return category(c) == UTF8PROC_CATEGORY_CF || (c >= U'\uFE00' && c <= U'\uFE0F');
}

bool is_letter(char32_t c) {
  const auto kind = category(c);
  return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_MC && !is_invisible(c);
}

bool is_digit(char32_t c) { return category(c) == UTF8PROC_CATEGORY_ND; }
bool is_upper(char32_t c) { return category(c) == UTF8PROC_CATEGORY_LU; }
bool is_lower(char32_t c) { return category(c) == UTF8PROC_CATEGORY_LL; }

bool is_space(char32_t c) {
  const auto kind = category(c);
  return kind >= UTF8PROC_CATEGORY_ZS && kind <= UTF8PROC_CATEGORY_CC;
}

std::string trim(std::string_view utf8) {
  const std::u32string characters = decode(utf8);
  std::u32string_view rest = characters;
  const auto is_blank = [](char32_t c) {
    return is_space(c) || category(c) == UTF8PROC_CATEGORY_CF;
  };
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
  while (!rest.empty() && is_blank(rest.back())) rest.remove_suffix(1);
  return encode(rest);
}

std::string printable(std::string_view utf8) {
  return map_characters(utf8,
                        [](int32_t c) { return is_space(static_cast<char32_t>(c)) ? ' ' : c; });
}

std::string to_lower(std::string_view utf8) { return map_characters(utf8, utf8proc_tolower); }
std::string to_upper(std::string_view utf8) { return map_characters(utf8, utf8proc_toupper); }

std::string strip_accents(std::string_view utf8) {
  std::string out;
  for (const char32_t c : decode(utf8)) out += encode(decompose(c, 0));
  return out;
}

void append_folded(char32_t c, std::string& out) {
  if (c < 0x80) {
    out.push_back(static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c));
    return;
  }
  for (const char32_t part : decompose(c, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD)) {
    // Unicode gives these no decomposition, but French keyboards spell them so.
    switch (const auto lower =
                static_cast<char32_t>(utf8proc_tolower(static_cast<int32_t>(part)))) {
      case U'œ':
        out += "oe";
        break;
      case U'æ':
        out += "ae";
        break;
      case U'ø':
        out += 'o';
        break;
      case U'ł':
        out += 'l';
        break;
      case U'ı':
        out += 'i';
        break;
      default:
        append(lower, out);
    }
  }
}

}  // namespace zouave::text
