#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace zouave {

/// A whole file mapped read-only. Throws Error if it cannot be opened.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return {static_cast<char*>(data_), size_bytes_}; }
  /// Copies bytes without mapping their pages.
  void read(size_t offset_bytes, std::span<std::byte> out) const;

 private:
  int file_ = -1;
  void* data_ = nullptr;
  size_t size_bytes_ = 0;
};

std::string read_file(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, then renames it to `path`, creating its folder. Readers see
/// the old file or the whole new one, even after a kill, a full disk or a concurrent writer.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write);
void replace_file(const std::filesystem::path& path, std::string_view bytes);
/// Whether it is such a temporary file. The next writer of the same path deletes one that a kill
/// has left for a day.
bool is_draft(const std::filesystem::path& path);

/// The SHA-256 of `bytes` in hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace zouave
