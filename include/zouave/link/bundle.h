#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "zouave/nn/config.h"
#include "zouave/text/tokenizer.h"

namespace zouave::link {

/// A trained model as a folder: its files, and a manifest with their sizes and checksums.
struct Bundle {
  static constexpr int kFormatVersion = 1;
  static constexpr const char* kTokenizerFile = "sentencepiece.model";
  static constexpr const char* kEncoderFile = "encoder.safetensors";
  static constexpr const char* kScorerFile = "scorer.safetensors";

  std::string base_model;
  nn::Config config;
  text::Vocabulary vocabulary;
  std::map<std::string, std::string> files;  ///< Content by name.
  /// Set by load. It changes whenever the embeddings could.
  std::string encoder_hash;

  /// Throws Error, naming the file and the damage.
  static Bundle load(const std::filesystem::path& folder);
  void save(const std::filesystem::path& folder) const;

  /// Throws Error if the bundle has no such file.
  [[nodiscard]] const std::string& file(const std::string& name) const;
};

}  // namespace zouave::link
