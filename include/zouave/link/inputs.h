#pragma once

#include <span>

#include "zouave/kb/name_index.h"
#include "zouave/nn/batch.h"
#include "zouave/text/tokenizer.h"

namespace zouave::link {

/// Rows of the hint table. A hint tells the encoder what a token is, beyond its spelling. Trained
/// weights depend on these values.
namespace hint {
constexpr int64_t kNone = 0;
constexpr int64_t kNameRuns = 1;     ///< First and later words of a known name, for 12 classes.
constexpr int64_t kProminence = 25;  ///< 12 steps, on the first token of an entity or a pair.
constexpr int64_t kMarkers = 37;     ///< <start>, <end> and <title>.
// In pairs, each of these is followed by its variant for a word that the other side has too.
constexpr int64_t kContext = 40;
constexpr int64_t kMention = 42;
constexpr int64_t kName = 44;
constexpr int64_t kDescription = 46;
constexpr int64_t kCount = 48;
}  // namespace hint

/// <start>, <end> and <title> follow the pieces in the word table, so no post can spell them.
constexpr int32_t kMarkerCount = 3;

/// Longer posts are read in overlapping windows.
constexpr size_t kWindowTokens = 128;

/// For each token, whether it is part of a name that the gazetteer knows, and of which class.
std::vector<int64_t> name_hints(const text::Passage& post, std::span<const kb::NameRun> names,
                                const kb::Gazetteer& gazetteer);

/// Writes the three encoders' inputs, the same way for training and inference. Its arguments must
/// outlive it. Thread-safe.
class Inputs {
 public:
  Inputs(const text::Tokenizer& tokenizer, const kb::Gazetteer& gazetteer)
      : tokenizer_(tokenizer), gazetteer_(gazetteer) {}

  /// Asks for one output for each token of the post.
  void add_post(const text::Passage& post, std::span<const int64_t> hints, nn::Batch& batch) const;

  /// `name <title> description`. Asks for the first token and the name's, and returns how many.
  int64_t add_entity(kb::PlaceIndex place, nn::Batch& batch) const;

  /// `… <start> mention <end> …` and the entity. Asks for the first token.
  void add_pair(const text::Passage& post, text::Span mention_tokens, kb::PlaceIndex place,
                nn::Batch& batch) const;

 private:
  enum class Marker : uint8_t { kStart, kEnd, kTitle };
  void add_marker(Marker marker, nn::Batch& batch) const;
  void open_entity(kb::PlaceIndex place, nn::Batch& batch) const;
  void close(nn::Batch& batch) const;

  const text::Tokenizer& tokenizer_;
  const kb::Gazetteer& gazetteer_;
};

}  // namespace zouave::link
