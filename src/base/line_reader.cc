#include "zouave/base/line_reader.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "zouave/base/error.h"

namespace zouave {

// zlib's gzread waits for a full buffer, which would hold back the lines of a slow pipe.
class LineReader::Source {
 public:
  Source(const std::filesystem::path& path, std::string name)
      : name_(std::move(name)),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) fail_with_errno();
    constexpr int kGzipWindowBits = 16 + MAX_WBITS;
    inflateInit2(&stream_, kGzipWindowBits);
  }
  ~Source() {
    inflateEnd(&stream_);
    close(file_);
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// The next bytes, valid until the next call; empty at the end.
  std::string_view read_some() {
    while (true) {
      if (stream_.avail_in == 0 && !output_pending_ && !refill()) {
        if (inside_member_) throw Error("{}: the gzip data is cut short", name_);
        return {};
      }
      if (gzipped_ == false) return {input_.data(), std::exchange(stream_.avail_in, 0)};
      if (const std::string_view bytes = inflate_some(); !bytes.empty()) return bytes;
    }
  }

 private:
  [[noreturn]] void fail_with_errno() const {
    throw Error("cannot read {}: {}", name_, std::generic_category().message(errno));
  }

  bool refill() {
    const ssize_t count = read(file_, input_.data(), input_.size());
    if (count < 0) fail_with_errno();
    if (!gzipped_) gzipped_ = input_[0] == '\x1f';
    stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
    stream_.avail_in = static_cast<uInt>(count);
    return count > 0;
  }

  std::string_view inflate_some() {
    stream_.next_out = reinterpret_cast<Bytef*>(output_.data());
    stream_.avail_out = static_cast<uInt>(output_.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Error("{}: the gzip data is damaged", name_);
    }
    const size_t count = output_.size() - stream_.avail_out;
    inside_member_ = status != Z_STREAM_END;
    output_pending_ = inside_member_ && stream_.avail_out == 0;
    if (!inside_member_) inflateReset(&stream_);
    return {output_.data(), count};
  }

  static constexpr size_t kBufferBytes = size_t{1} << 16;
  std::string name_;
  int file_;
  z_stream stream_{};
  std::optional<bool> gzipped_;
  bool inside_member_ = false;
  bool output_pending_ = false;
  std::array<char, kBufferBytes> input_{};
  std::array<char, kBufferBytes> output_{};
};

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      source_(std::make_unique<Source>(path, name_)) {}

LineReader::~LineReader() = default;

std::optional<LineReader::Line> LineReader::next_raw() {
  Line line{.text = {}, .number = ++lines_read_};
  while (true) {
    if (unread_.empty()) unread_ = source_->read_some();
    if (unread_.empty()) {
      return line.text.empty() && !line.too_long ? std::nullopt : std::optional(std::move(line));
    }
    const size_t end = unread_.find('\n');
    const std::string_view part = unread_.substr(0, end);
    unread_.remove_prefix(std::min(part.size() + 1, unread_.size()));
    line.too_long = line.too_long || line.text.size() + part.size() > kMaxLineBytes;
    if (line.too_long) {
      line.text.clear();
    } else {
      line.text += part;
    }
    if (end != std::string_view::npos) return line;
  }
}

std::optional<LineReader::Line> LineReader::next() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (auto line = next_raw()) {
    std::string& text = line->text;
    if (line->number == 1 && (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))) {
      throw Error("{} is UTF-16; save it as UTF-8", name_);
    }
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    while (text.ends_with('\r')) text.pop_back();
    if (line->too_long || text.find_first_not_of(" \t") != std::string::npos) return line;
  }
  return std::nullopt;
}

std::string LineReader::where(const Line& line) const {
  return std::format("{}:{}", name_, line.number);
}

}  // namespace zouave
