#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "zouave/text/clean.h"
#include "zouave/text/words.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace zouave::text {

/// How sentencepiece's ids map to rows of the word table, which differs between model families.
struct Vocabulary {
  int32_t piece_offset = 0;
  int32_t unknown = 0;
  int32_t begin = 1;
  int32_t end = 2;
};

struct Token {
  int32_t id = 0;
  Span span;                   ///< In the caller's text.
  std::optional<size_t> word;  ///< Absent for punctuation and symbols.
  Zone zone = Zone::kProse;
  bool joined = false;  ///< Continues the word of the token before it.
};

/// A cleaned text as tokens and as words, both with positions in the caller's text.
struct Passage {
  std::vector<Token> tokens;
  std::vector<Word> words;

  /// The tokens that overlap a span of the caller's text.
  [[nodiscard]] Span tokens_in(Span characters) const;
};

/// Thread-safe.
class Tokenizer {
 public:
  /// `model` is the content of a sentencepiece model file. Throws Error if it is not one.
  Tokenizer(std::string_view model, Vocabulary vocabulary);
  ~Tokenizer();

  /// The ids of `utf8` as it stands, without clean-up or special tokens.
  [[nodiscard]] std::vector<int32_t> ids(std::string_view utf8) const;
  [[nodiscard]] Passage read(std::u32string_view text) const;

  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }
  /// One more than the highest id of a piece.
  [[nodiscard]] int32_t size() const;

 private:
  [[nodiscard]] int32_t model_id(int piece) const;

  std::unique_ptr<sentencepiece::SentencePieceProcessor> processor_;
  Vocabulary vocabulary_;
};

}  // namespace zouave::text
