#pragma once

#include "zouave/link/usage.h"
#include "zouave/train/corpus.h"
#include "zouave/train/random.h"

namespace zouave::train {

/// The id of a generated post that is told the usage of names, and adds nothing to it.
constexpr const char* kUncountedId = "\n";

/// Labelled posts beside the pipeline's readings of them.
struct Sample {
  std::vector<LabelledPost> posts;
  std::vector<link::Reading> readings;
};

/// The id that a found mention should link to: "" for none, nothing if the labels do not tell.
std::optional<std::string> right_id(const LabelledPost& post, const link::Mention& mention);

/// Removes the mentions that are not labelled places. Calibration deals with those.
void drop_tagging_errors(Sample& sample);

/// The usage of names in the posts that have an id. Each post is given that of the others only, as
/// a new post would find it.
link::Usage learn_usage(Sample& sample, const kb::Gazetteer& gazetteer);

/// Makes some mentions look as they would with another gazetteer: their place is missing, or new to
/// the encoders, or an operator's own with only a name and a point. Returns the gazetteer that the
/// sample then refers to.
kb::Gazetteer vary_gazetteer(Sample& sample, const kb::Gazetteer& gazetteer, Random& random);

}  // namespace zouave::train
