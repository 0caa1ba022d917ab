#include "zouave/base/byte_source.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "zouave/base/error.h"

namespace zouave {
namespace {

// zlib's gzread waits for a full buffer, which would hold back the lines of a slow pipe.
class FileSource final : public ByteSource {
 public:
  FileSource(const std::filesystem::path& path, std::function<void(size_t)> on_read)
      : name_(input_name(path)),
        on_read_(std::move(on_read)),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) fail_with_errno();
    constexpr int kGzipWindowBits = 16 + MAX_WBITS;
    inflateInit2(&stream_, kGzipWindowBits);
  }
  ~FileSource() override {
    inflateEnd(&stream_);
    close(file_);
  }
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;

  std::string_view read_some() override {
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
    if (on_read_) on_read_(static_cast<size_t>(count));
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
  std::function<void(size_t)> on_read_;
  int file_;
  z_stream stream_{};
  std::optional<bool> gzipped_;
  bool inside_member_ = false;
  bool output_pending_ = false;
  std::array<char, kBufferBytes> input_{};
  std::array<char, kBufferBytes> output_{};
};

}  // namespace

std::string input_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::unique_ptr<ByteSource> open_bytes(const std::filesystem::path& path,
                                       std::function<void(size_t)> on_read) {
  return std::make_unique<FileSource>(path, std::move(on_read));
}

}  // namespace zouave
