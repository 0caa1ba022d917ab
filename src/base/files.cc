#include "zouave/base/files.h"

#include <fcntl.h>
#include <openssl/sha.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "zouave/base/error.h"

namespace zouave {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

bool flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool flushed = fsync(file) == 0;
  close(file);
  return flushed;
}

void remove_abandoned_drafts(const std::filesystem::path& path) {
  const auto yesterday = std::filesystem::file_time_type::clock::now() - std::chrono::days(1);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(path.parent_path(), ignored)) {
    if (is_draft(entry) && entry.path().stem().stem() == path.filename() &&
        entry.last_write_time(ignored) < yesterday)
      std::filesystem::remove(entry, ignored);
  }
}

}  // namespace

bool is_draft(const std::filesystem::path& path) { return path.extension() == ".part"; }

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code failure;
  size_bytes_ = std::filesystem::file_size(path, failure);
  if (failure) throw Error("cannot read {}: {}", path.string(), failure.message());
  if (size_bytes_ == 0) return;
  file_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file_ < 0) throw Error("cannot read {}: {}", path.string(), last_system_error());
  data_ = mmap(nullptr, size_bytes_, PROT_READ, MAP_PRIVATE, file_, 0);
  if (data_ != MAP_FAILED) return;
  const std::string cause = last_system_error();
  close(file_);
  throw Error("cannot map {}: {}", path.string(), cause);
}

MappedFile::~MappedFile() {
  if (data_ == nullptr) return;
  munmap(data_, size_bytes_);
  close(file_);
}

void MappedFile::read(size_t offset_bytes, std::span<std::byte> out) const {
  if (pread(file_, out.data(), out.size(), static_cast<off_t>(offset_bytes)) != std::ssize(out))
    throw Error("cannot read a file that is open: {}", last_system_error());
}

std::string read_file(const std::filesystem::path& path) {
  return std::string(MappedFile(path).bytes());
}

void replace_file(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write) {
  std::error_code reported_below;
  std::filesystem::create_directories(path.parent_path(), reported_below);
  remove_abandoned_drafts(path);
  const std::filesystem::path draft =
      std::format("{}.{:x}.part", path.string(), std::random_device()());
  try {
    std::ofstream out(draft, std::ios::binary);
    if (out) write(out);
    out.close();
    if (!out || !flush_to_disk(draft)) {
      throw Error("cannot write {}: {}", path.string(), last_system_error());
    }
    std::filesystem::rename(draft, path);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  replace_file(path, [&](std::ostream& out) { out << bytes; });
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += std::format("{:02x}", byte);
  return hex;
}

}  // namespace zouave
