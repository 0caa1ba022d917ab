#pragma once

#include "zouave/base/line_reader.h"

namespace zouave::io {

struct PostRecord {
  std::string id;  ///< The line's number, unless the record gives one.
  std::string text;
  std::string where;  ///< "file:line"
  std::string error;  ///< Why the record is unreadable, if it is.
};

/// Reads JSON lines with `text` and an optional `id`, or plain text with one post a line; plain or
/// gzipped; from a file or, for "-", standard input.
class PostReader {
 public:
  /// Throws Error if the file cannot be opened.
  explicit PostReader(const std::filesystem::path& path);

  /// Nothing at the end. Throws Error if the file as a whole is of another format, or damaged.
  std::optional<PostRecord> next();

 private:
  LineReader lines_;
  bool has_json_ = false;
};

}  // namespace zouave::io
