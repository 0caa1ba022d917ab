#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "zouave/base/byte_source.h"

namespace zouave {

/// Reads text a line at a time in bounded memory. Lines end in LF, CRLF or CR, and those of a pipe
/// are returned as soon as they are complete.
class LineReader {
 public:
  static constexpr size_t kMaxLineBytes = size_t{1} << 20;

  struct Line {
    std::string text;       ///< Without its line ending or a byte-order mark.
    size_t number = 0;      ///< From 1, counting blank lines.
    bool too_long = false;  ///< `text` is then empty.
  };

  /// A plain or gzipped file, or standard input for "-". Throws Error if it cannot be opened.
  explicit LineReader(const std::filesystem::path& path);
  LineReader(std::unique_ptr<ByteSource> source, std::string name);

  /// The next line that is not blank, or nothing at the end. Throws Error on a damaged archive, or
  /// if the file is not text.
  std::optional<Line> next(size_t max_bytes = kMaxLineBytes);
  std::optional<Line> next_even_if_blank(size_t max_bytes = kMaxLineBytes);
  /// Makes `line` the next one.
  void put_back(Line line) { returned_.push_front(std::move(line)); }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// "file:line", to begin a message.
  [[nodiscard]] std::string where(const Line& line) const;

 private:
  std::optional<Line> read_line(size_t max_bytes);

  std::string name_;
  std::unique_ptr<ByteSource> source_;
  std::string_view unread_;
  std::deque<Line> returned_;
  size_t lines_read_ = 0;
  bool after_return_ = false;
};

}  // namespace zouave
