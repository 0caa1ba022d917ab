#include "zouave/text/clean.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace zouave::text {
namespace {

struct Character {
  char32_t value;
  size_t source_size;
};

// Reads one character, or one of the escapes that social networks emit.
Character read_character(std::u32string_view text) {
  constexpr size_t kMaxEscapeSize = 10;
  constexpr std::array<std::pair<std::string_view, char32_t>, 6> kEscapes{
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}, {"nbsp", ' '}}};
  const size_t end =
      text[0] == '&' ? text.substr(0, kMaxEscapeSize).find(';') : std::u32string_view::npos;
  if (end == std::u32string_view::npos) return {text[0], 1};
  const std::string name = encode(text.substr(1, end - 1));
  for (const auto& [known, value] : kEscapes) {
    if (name == known) return {value, end + 1};
  }
  if (name.starts_with('#')) {
    const bool hex = name.starts_with("#x");
    const char* last = name.data() + name.size();
    uint32_t value = 0;
    const auto parsed = std::from_chars(name.data() + (hex ? 2 : 1), last, value, hex ? 16 : 10);
    if (parsed.ptr == last && value > 0 && value < 0xD800) return {value, end + 1};
  }
  return {text[0], 1};
}

char32_t plain_form(char32_t c) {
  if (is_space(c)) return ' ';
  if (std::u32string_view(U"’‘ʼ´`").contains(c)) return '\'';
  return c == U'‐' || c == U'‑' ? '-' : c;
}

size_t url_size(std::u32string_view text) {
  constexpr std::array<std::u32string_view, 4> kStarts{U"http://", U"https://", U"www.",
                                                       U"pic.twitter.com/"};
  const auto starts_it = [&](std::u32string_view start) {
    return text.size() >= start.size() &&
           std::ranges::equal(text.substr(0, start.size()), start, [](char32_t c, char32_t lower) {
             return c == lower || c + 32 == lower;
           });
  };
  if (std::ranges::none_of(kStarts, starts_it)) return 0;
  return static_cast<size_t>(std::ranges::find_if(text, is_space) - text.begin());
}

// "#InondationsAude", "#LHaÿ", "#Sdis06"
bool starts_part_of_tag(char32_t before, char32_t c, char32_t after) {
  if (is_digit(before) != is_digit(c)) return true;
  return is_upper(c) && (is_lower(before) || (is_upper(before) && is_lower(after)));
}

// Whether a space goes before the letter or digit `c`. Hyphens and numbers such as "5,4" stay
// whole.
bool stands_apart(char32_t before, char32_t c, std::u32string_view rest, bool in_tag) {
  if (is_word_character(before))
    return in_tag && starts_part_of_tag(before, c, rest.empty() ? U' ' : rest[0]);
  return before != '-' && (is_letter(c) || in_tag || before == '(');
}

}  // namespace

CleanText clean(std::u32string_view text) {
  CleanText out;
  const auto last = [&] { return out.text.empty() ? U' ' : out.text.back(); };
  const auto push = [&](char32_t c, Span source, Zone zone) {
    if (c == ' ' && last() == ' ') return;
    out.text.push_back(c);
    out.sources.push_back(source);
    out.zones.push_back(zone);
  };

  Zone zone = Zone::kProse;
  bool in_tag = false;
  for (size_t at = 0; at < text.size();) {
    if (const size_t size =
            is_word_character(last()) && text[at] != 'h' ? 0 : url_size(text.substr(at))) {
      for (const char32_t c : std::u32string_view(U" http")) push(c, {at, at + size}, Zone::kUrl);
      at += size;
      continue;
    }
    const auto [raw, size] = read_character(text.substr(at));
    const Span source{at, at + size};
    at += size;
    if (is_invisible(raw)) continue;
    const char32_t c = in_tag && raw == '_' ? U' ' : plain_form(raw);
    if (is_word_character(c)) {
      if (stands_apart(last(), c, text.substr(at), in_tag))
        push(' ', {source.begin, source.begin}, zone);
    } else if (raw != '_') {
      in_tag = c == '#' || c == '@';
      zone = c == '#' ? Zone::kHashtag : Zone::kProse;
    }
    push(c, source, zone);
  }
  return out;
}

}  // namespace zouave::text
