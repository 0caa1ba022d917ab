#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace zouave {

/// A stream of bytes that comes in pieces.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// The next bytes, valid until the next call; empty at the end. Throws Error on damage.
  virtual std::string_view read_some() = 0;
};

/// How messages name a file, or standard input for "-".
std::string input_name(const std::filesystem::path& path);

/// A plain or gzipped file, or standard input for "-". A pipe's bytes come as soon as they are
/// written. Throws Error if the file cannot be opened.
std::unique_ptr<ByteSource> open_bytes(const std::filesystem::path& path,
                                       std::function<void(size_t file_bytes)> on_read = nullptr);

/// `bytes`, in UTF-8 if their byte-order mark says that they are in another form of Unicode.
std::unique_ptr<ByteSource> as_utf8(std::unique_ptr<ByteSource> bytes);

/// Windows-1252 text as UTF-8.
std::string from_windows_1252(std::string_view bytes);

}  // namespace zouave
