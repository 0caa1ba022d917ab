#pragma once

#include "zouave/link/inputs.h"
#include "zouave/train/generator.h"

namespace zouave::train {

/// A place mention that teaches linking.
struct LinkExample {
  size_t post;
  text::Span tokens;
  int64_t first_row;                    ///< Of the post, in the batch's outputs.
  std::optional<kb::PlaceIndex> place;  ///< Absent if the right answer is "none".
  std::string key;
};

/// The posts of one training step.
struct Lesson {
  std::vector<text::Passage> posts;
  nn::Batch batch;
  std::vector<int64_t> tags;       ///< For each output row.
  std::vector<float> tag_weights;  ///< Generated posts count for less.
  std::vector<LinkExample> tour;   ///< This step's share of the gazetteer.
  std::vector<LinkExample> links;  ///< The other place mentions.
};

/// Draws each step's posts: real ones, varied, and generated ones that tour the whole gazetteer
/// over `total_steps`. Its arguments must outlive it.
class Curriculum {
 public:
  Curriculum(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
             const kb::NameIndex& names, const text::Tokenizer& tokenizer, size_t total_steps,
             uint64_t seed);

  [[nodiscard]] Lesson lesson(size_t step, Random& random) const;

 private:
  void add(const LabelledPost& post, float weight, Random& random, Lesson& lesson) const;

  const std::vector<LabelledPost>& posts_;
  const kb::Gazetteer& gazetteer_;
  const kb::NameIndex& names_;
  const text::Tokenizer& tokenizer_;
  Generator generator_;
  size_t total_steps_;
  std::vector<size_t> post_order_;
  std::vector<kb::PlaceIndex> tour_;
};

}  // namespace zouave::train
