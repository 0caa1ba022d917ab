#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "zouave/link/label.h"
#include "zouave/text/unicode.h"

namespace zouave::train {

struct GoldMention {
  text::Span span;
  link::Label label = link::Label::kGeoloc;
  /// The place's id; empty if the gazetteer lacks the place; absent if the text does not tell.
  std::optional<std::string> entity;

  [[nodiscard]] bool is_linked() const { return entity && !entity->empty(); }
};

struct LabelledPost {
  std::string id;
  std::u32string text;
  std::vector<GoldMention> mentions;  ///< In order, without overlaps.
};

/// Reads JSON lines, plain or gzipped. Throws Error, naming the line.
std::vector<LabelledPost> read_labelled_posts(const std::vector<std::filesystem::path>& files);

/// Whether a post is in the tenth that the encoder never learns from. It depends on the text alone,
/// so copies of a post stay together.
bool is_held_out(const LabelledPost& post);

}  // namespace zouave::train
