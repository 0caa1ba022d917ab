#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "zouave/base/files.h"

namespace zouave {

using ByteArrays = std::vector<std::span<const std::byte>>;

/// A cache file of plain arrays, mapped so that only the pages in use take memory. Thread-safe.
class ArrayFile {
 public:
  /// Null if the file is missing or damaged.
  static std::shared_ptr<const ArrayFile> open(const std::filesystem::path& path);
  /// The first of `paths` that opens.
  static std::shared_ptr<const ArrayFile> open_any(std::span<const std::filesystem::path> paths);
  /// Writes the file whole or not at all, and deletes all but the most recently opened files of its
  /// folder. Throws Error if it cannot be written.
  static std::shared_ptr<const ArrayFile> create(const std::filesystem::path& path,
                                                 const ByteArrays& arrays);
  /// The files of a folder, the most recently opened first.
  static std::vector<std::filesystem::path> list(const std::filesystem::path& folder);

  explicit ArrayFile(const std::filesystem::path& path) : file_(path) {}

  template <typename Value>
  [[nodiscard]] std::span<const Value> array(size_t index) const {
    const std::string_view bytes = arrays_.at(index);
    return {reinterpret_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value)};
  }
  /// Copies part of an array without mapping it, which suits scattered reads of a large one.
  void read(size_t index, size_t offset_bytes, std::span<std::byte> out) const;

 private:
  MappedFile file_;
  std::vector<std::string_view> arrays_;
};

/// Immutable values, in memory or in an ArrayFile. Copies share them.
template <typename Value>
class SharedArray : public std::span<const Value> {
 public:
  SharedArray() = default;
  explicit SharedArray(std::vector<Value> values)
      : SharedArray(std::make_shared<const std::vector<Value>>(std::move(values))) {}
  SharedArray(const std::shared_ptr<const ArrayFile>& file, size_t index)
      : std::span<const Value>(file->array<Value>(index)), owner_(file) {}

  [[nodiscard]] std::span<const std::byte> bytes() const {
    return std::as_bytes(std::span<const Value>(*this));
  }

 private:
  explicit SharedArray(const std::shared_ptr<const std::vector<Value>>& values)
      : std::span<const Value>(*values), owner_(values) {}

  std::shared_ptr<const void> owner_;
};

}  // namespace zouave
