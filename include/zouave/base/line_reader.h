#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace zouave {

/// Reads a plain or gzipped file, or standard input for "-", a line at a time in bounded memory.
/// Lines from a pipe are returned as soon as they are complete.
class LineReader {
 public:
  static constexpr size_t kMaxLineBytes = size_t{1} << 20;

  struct Line {
    std::string text;       ///< Without its line ending or a byte-order mark.
    size_t number = 0;      ///< From 1, counting blank lines.
    bool too_long = false;  ///< Over kMaxLineBytes; `text` is then empty.
  };

  /// Throws Error if the file cannot be opened or is UTF-16.
  explicit LineReader(const std::filesystem::path& path);
  ~LineReader();

  /// The next line that is not blank, or nothing at the end. Throws Error on a damaged archive.
  std::optional<Line> next();

  /// "file:line", to begin a message.
  [[nodiscard]] std::string where(const Line& line) const;

 private:
  class Source;
  std::optional<Line> next_raw();

  std::string name_;
  std::unique_ptr<Source> source_;
  std::string_view unread_;
  size_t lines_read_ = 0;
};

}  // namespace zouave
