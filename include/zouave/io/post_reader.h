#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "zouave/v1/geolocator.pb.h"

namespace zouave::io {

struct PostRecord {
  v1::Post post;      ///< Its id is the line's number, unless the record gives one.
  std::string where;  ///< "file:line"
  std::string error;  ///< Why the record is unreadable, if it is.
};

enum class Syntax : uint8_t { kJson, kTable, kText };

struct ReadOptions {
  std::optional<Syntax> syntax;  ///< By default, from the file's name and first lines.
  std::string date_format;       ///< For `parse_time`.
  std::function<void(size_t file_bytes)> on_read;
};

/// Reads the JSON of X, Bluesky, Mastodon or this API, CSV, or plain text with one post a line;
/// plain or gzipped; from a file or, for "-", standard input.
class PostReader {
 public:
  /// Throws Error if the file cannot be opened.
  explicit PostReader(const std::filesystem::path& path, ReadOptions options = {});
  ~PostReader();

  /// Nothing at the end. Throws Error if the file as a whole is unreadable.
  std::optional<PostRecord> next();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::io
