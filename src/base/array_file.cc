// A file is a checksum of the rest, then each array's size and bytes, in aligned blocks.
#include "zouave/base/array_file.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "zouave/base/error.h"
#include "zouave/base/hash.h"

namespace zouave {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBlockBytes = 64;
constexpr size_t kKeptFiles = 8;
using Block = std::array<uint64_t, kBlockBytes / sizeof(uint64_t)>;

size_t padding_for(size_t bytes) { return (kBlockBytes - bytes % kBlockBytes) % kBlockBytes; }

void for_each_part(const ByteArrays& arrays, const auto& visit) {
  for (const auto array : arrays) {
    const Block size{array.size()};
    const Block zeros{};
    visit(std::as_bytes(std::span(size)));
    visit(array);
    visit(std::as_bytes(std::span(zeros)).first(padding_for(array.size())));
  }
}

uint64_t number_at(std::string_view bytes) {
  uint64_t number = 0;
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

}  // namespace

std::shared_ptr<const ArrayFile> ArrayFile::open(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::exists(path, unreadable)) return nullptr;
  const auto opened = std::make_shared<ArrayFile>(path);
  std::string_view rest = opened->file_.bytes();
  if (rest.size() <= kBlockBytes ||
      number_at(rest) != Hash().add(opened->file_, kBlockBytes).value())
    return nullptr;
  for (rest.remove_prefix(kBlockBytes); !rest.empty();) {
    const size_t size = number_at(rest);
    opened->arrays_.push_back(rest.substr(kBlockBytes, size));
    rest = rest.substr(kBlockBytes + size + padding_for(size));
  }
  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return opened;
}

std::shared_ptr<const ArrayFile> ArrayFile::open_any(std::span<const fs::path> paths) {
  for (const fs::path& path : paths) {
    if (auto file = open(path)) return file;
  }
  return nullptr;
}

std::shared_ptr<const ArrayFile> ArrayFile::create(const fs::path& path, const ByteArrays& arrays) {
  Hash hash;
  for_each_part(arrays, [&](std::span<const std::byte> part) { hash.add(part); });
  replace_file(path, [&](std::ostream& out) {
    const auto write = [&](std::span<const std::byte> part) {
      out.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
    };
    const Block checksum{hash.value()};
    write(std::as_bytes(std::span(checksum)));
    for_each_part(arrays, write);
  });
  auto created = open(path);
  if (!created) throw Error("{} was damaged as it was written", path.string());
  const std::vector<fs::path> files = list(path.parent_path());
  std::error_code already_gone;
  for (size_t i = kKeptFiles; i < files.size(); ++i) fs::remove(files[i], already_gone);
  return created;
}

std::vector<fs::path> ArrayFile::list(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> dated;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    if (!is_draft(entry.path())) dated.emplace_back(entry.last_write_time(missing), entry.path());
  }
  std::ranges::sort(dated, std::greater());
  std::vector<fs::path> files;
  for (auto& [time, path] : dated) files.push_back(std::move(path));
  return files;
}

void ArrayFile::read(size_t index, size_t offset_bytes, std::span<std::byte> out) const {
  file_.read(static_cast<size_t>(arrays_.at(index).data() - file_.bytes().data()) + offset_bytes,
             out);
}

}  // namespace zouave
