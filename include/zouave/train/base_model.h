#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "zouave/link/bundle.h"
#include "zouave/nn/weights.h"

namespace zouave::train {

/// The start of a pretrained Hugging Face model, with its tokenizer.
struct BaseModel {
  std::string name;
  nn::Config config;
  text::Vocabulary vocabulary;
  std::string tokenizer;  ///< A sentencepiece model file.
  nn::Weights weights;

  /// `source` is a folder or a name on the hub, whose files are then kept under `cache`. Reads
  /// CamemBERT and XLM-R.
  static BaseModel load(const std::string& source, const std::filesystem::path& cache,
                        int64_t layers);

  /// A trained model with its heads, as floats again.
  static BaseModel from_bundle(const link::Bundle& bundle);

  /// Keeps the `max_pieces` that matter most to `texts`, and their rows of the word table. A
  /// smaller vocabulary stays as it is.
  void cut_vocabulary(const std::vector<std::u32string>& texts, size_t max_pieces);
};

}  // namespace zouave::train
