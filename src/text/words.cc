#include "zouave/text/words.h"

namespace zouave::text {

std::vector<Word> split_words(std::u32string_view text) {
  std::vector<Word> words;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_word_character(text[at])) continue;
    Word& word = words.emplace_back();
    word.span.begin = at;
    for (; at < text.size() && is_word_character(text[at]); ++at) append_folded(text[at], word.key);
    word.span.end = at;
    if (word.key == "st" || word.key == "ste") word.key.replace(0, 2, "saint");
  }
  return words;
}

std::string name_key(std::string_view name) {
  std::string key;
  for (const Word& word : split_words(decode(name))) key += word.key;
  return key;
}

}  // namespace zouave::text
