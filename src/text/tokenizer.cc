#include "zouave/text/tokenizer.h"

#include <sentencepiece_processor.h>

#include <algorithm>

#include "zouave/base/error.h"

namespace zouave::text {
namespace {

// For each byte, and for the end, the index of its code point.
std::vector<size_t> code_point_of_byte(std::string_view utf8) {
  std::vector<size_t> positions;
  positions.reserve(utf8.size() + 1);
  size_t count = 0;
  for (const char byte : utf8) {
    if ((byte & 0xC0) != 0x80) ++count;
    positions.push_back(count - 1);
  }
  positions.push_back(count);
  return positions;
}

Span source_of(const CleanText& cleaned, Span span) {
  return {cleaned.sources[span.begin].begin, cleaned.sources[span.end - 1].end};
}

}  // namespace

Tokenizer::Tokenizer(std::string_view model, Vocabulary vocabulary)
    : processor_(std::make_unique<sentencepiece::SentencePieceProcessor>()),
      vocabulary_(vocabulary) {
  if (const auto status = processor_->LoadFromSerializedProto(model); !status.ok()) {
    throw Error("not a sentencepiece model: {}", status.ToString());
  }
  const auto [least, most] =
      std::minmax({vocabulary.piece_offset, vocabulary.unknown, vocabulary.begin, vocabulary.end});
  if (least < 0 || most >= processor_->GetPieceSize())
    throw Error("the model's special tokens are not among its pieces");
}

Tokenizer::~Tokenizer() = default;

int32_t Tokenizer::size() const { return processor_->GetPieceSize() + vocabulary_.piece_offset; }

int32_t Tokenizer::model_id(int piece) const {
  return processor_->IsUnknown(piece) ? vocabulary_.unknown : piece + vocabulary_.piece_offset;
}

std::vector<int32_t> Tokenizer::ids(std::string_view utf8) const {
  std::vector<int32_t> ids = processor_->EncodeAsIds(utf8);
  for (int32_t& id : ids) id = model_id(id);
  return ids;
}

Passage Tokenizer::read(std::u32string_view text) const {
  const CleanText cleaned = clean(text);
  const std::string utf8 = encode(cleaned.text);
  const std::vector<size_t> positions = code_point_of_byte(utf8);
  Passage passage{.tokens = {}, .words = split_words(cleaned.text)};

  const auto pieces = processor_->EncodeAsImmutableProto(utf8);
  size_t word = 0;
  size_t previous_end = 0;
  for (const auto& piece : pieces.pieces()) {
    // A piece that is only a space, or part of an expanded character, takes the next character.
    Span span{std::min(positions[piece.begin()], cleaned.text.size() - 1), positions[piece.end()]};
    if (cleaned.text[span.begin] == ' ' && span.begin + 1 < cleaned.text.size()) ++span.begin;
    span.end = std::max(span.end, span.begin + 1);
    while (word < passage.words.size() && passage.words[word].span.end <= span.begin) ++word;

    Token token{.id = model_id(static_cast<int>(piece.id())),
                .span = source_of(cleaned, span),
                .word = std::nullopt,
                .zone = cleaned.zones[span.begin]};
    if (word < passage.words.size() && passage.words[word].span.overlaps(span)) token.word = word;
    token.joined = span.begin < previous_end || (token.word && !passage.tokens.empty() &&
                                                 passage.tokens.back().word == token.word);
    previous_end = span.end;
    passage.tokens.push_back(token);
  }
  for (Word& each : passage.words) each.span = source_of(cleaned, each.span);
  return passage;
}

Span Passage::tokens_in(Span characters) const {
  const auto count_while = [&](auto holds) {
    return static_cast<size_t>(std::ranges::partition_point(tokens, holds) - tokens.begin());
  };
  return {count_while([&](const Token& token) { return token.span.end <= characters.begin; }),
          count_while([&](const Token& token) { return token.span.begin < characters.end; })};
}

}  // namespace zouave::text
