#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "zouave/kb/gazetteer.h"
#include "zouave/nn/config.h"
#include "zouave/train/corpus.h"

namespace zouave::train {

struct TrainOptions {
  std::string base_model = "almanach/camembert-base";
  std::filesystem::path from;  ///< A trained model to fine-tune, in place of the base model.
  /// Unlabelled posts, which only help to choose the vocabulary of a multilingual base model.
  std::vector<std::u32string> vocabulary_texts;
  std::filesystem::path output;       ///< The bundle's folder.
  std::filesystem::path work_folder;  ///< Holds the checkpoint, and the bundle before rounding.
  std::filesystem::path cache;
  int64_t layers = 4;
  size_t steps = 5000;
  size_t finishing_steps = 900;  ///< After those, on the hardest mentions.
  size_t steps_per_checkpoint = 200;
  double learning_rate = 1.5e-4;  ///< At its peak.
  uint64_t seed = 1;
  nn::Precision precision = nn::Precision::kBFloat16;
  nn::Device device = nn::Device::kCpu;
  size_t threads = 1;
};

/// Where training leaves the model with fp32 layers, to measure what int8 costs.
inline std::filesystem::path unrounded_folder(const TrainOptions& options) {
  return options.work_folder / "unrounded";
}

/// Trains the three encoders on the posts that are not held out, resuming from the work folder's
/// checkpoint if there is one, and writes a bundle that lacks only its scorer.
void train_encoders(const std::vector<LabelledPost>& posts, const kb::Gazetteer& gazetteer,
                    const TrainOptions& options);

}  // namespace zouave::train
