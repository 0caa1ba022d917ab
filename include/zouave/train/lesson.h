#pragma once

#include "zouave/link/inputs.h"
#include "zouave/train/generator.h"

namespace zouave::train {

constexpr size_t kPostsPerStep = 24;

/// A place mention that teaches linking.
struct LinkExample {
  size_t post;
  text::Span tokens;
  int64_t first_row;                    ///< Of the post, in the batch's outputs.
  std::optional<kb::PlaceIndex> place;  ///< Absent if the right answer is "none".
  std::string key;
};

/// The main steps tour the gazetteer. The finishing steps dwell on what is still hard.
struct Plan {
  size_t main_steps = 0;
  size_t finishing_steps = 0;

  [[nodiscard]] size_t total_steps() const { return main_steps + finishing_steps; }
};

/// The posts of one training step.
struct Lesson {
  bool is_finishing = false;
  std::vector<text::Passage> posts;
  nn::Batch batch;
  std::vector<int64_t> tags;       ///< For each output row.
  std::vector<float> tag_weights;  ///< Generated posts count for less.
  std::vector<LinkExample> tour;   ///< This step's share of the gazetteer.
  std::vector<LinkExample> links;  ///< The other place mentions.
};

/// Draws each step's posts: real ones, varied, and generated ones.
/// Its arguments must outlive it.
class Curriculum {
 public:
  Curriculum(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
             const kb::NameIndex& names, const text::Tokenizer& tokenizer, Plan plan,
             uint64_t seed);

  [[nodiscard]] Lesson lesson(size_t step, Random& random) const;

 private:
  void add(const LabelledPost& written, float weight, Random& random, Lesson& lesson) const;

  const std::vector<LabelledPost>& posts_;
  const kb::Gazetteer& gazetteer_;
  const kb::NameIndex& names_;
  const text::Tokenizer& tokenizer_;
  Generator generator_;
  Plan plan_;
  std::vector<size_t> post_order_;
  std::vector<kb::PlaceIndex> tour_;
};

}  // namespace zouave::train
