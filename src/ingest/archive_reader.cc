#include "archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <set>
#include <vector>

#include "zouave/base/error.h"
#include "zouave/base/progress.h"

namespace zouave::ingest {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMegabyte = size_t{1} << 20;

class Archive {
 public:
  explicit Archive(const fs::path& path)
      : name_(path.string()),
        progress_("Reading MiB of " + path.filename().string(), size_of(path) / kMegabyte + 1) {
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
          archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_format_tar, archive_read_support_format_zip,
          archive_read_support_format_empty, archive_read_support_format_raw}) {
      support(reader_.get());
    }
    check(archive_read_open_filename(reader_.get(), path.c_str(), buffer_.size()));
  }

  /// The name of the next file, if there is one.
  std::optional<std::string> next_file() {
    for (archive_entry* entry = nullptr;
         check(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;) {
      if (archive_format(reader_.get()) == ARCHIVE_FORMAT_RAW) return name_;
      const char* name = archive_entry_pathname(entry);
      if (archive_entry_filetype(entry) == AE_IFREG)
        return std::format("{}/{}", name_, name != nullptr ? name : "?");
    }
    return std::nullopt;
  }

  std::string_view read_some() {
    const auto count = check(archive_read_data(reader_.get(), buffer_.data(), buffer_.size()));
    const size_t done = static_cast<size_t>(archive_filter_bytes(reader_.get(), -1)) / kMegabyte;
    progress_.advance(done - std::exchange(reported_, done));
    return {buffer_.data(), static_cast<size_t>(count)};
  }

 private:
  static size_t size_of(const fs::path& path) {
    std::error_code failure;
    const size_t bytes = fs::file_size(path, failure);
    if (failure) throw Error("cannot read {}: {}", path.string(), failure.message());
    return bytes;
  }

  la_ssize_t check(la_ssize_t status) {
    if (status >= 0 || status == ARCHIVE_WARN) return std::max<la_ssize_t>(status, 0);
    const char* cause = archive_error_string(reader_.get());
    throw Error("cannot read {}: {}", name_, cause != nullptr ? cause : "it is cut short");
  }

  std::string name_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(),
                                                                 archive_read_free};
  std::vector<char> buffer_ = std::vector<char>(size_t{1} << 16);
  Progress progress_;
  size_t reported_ = 0;
};

class MemberSource final : public ByteSource {
 public:
  explicit MemberSource(Archive& archive) : archive_(archive) {}
  std::string_view read_some() override { return archive_.read_some(); }

 private:
  Archive& archive_;
};

}  // namespace

std::string Member::content() const {
  std::string all;
  for (std::string_view part; !(part = bytes->read_some()).empty();) all += part;
  return all;
}

void for_each_member(const fs::path& path, const std::function<void(Member&)>& visit) {
  if (fs::is_directory(path)) {
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(path), {}))
      for_each_member(entry, visit);
    return;
  }
  Archive archive(path);
  while (auto name = archive.next_file()) {
    // macOS adds a "._" file beside each one.
    if (fs::path(*name).filename().string().starts_with('.')) continue;
    Member member{std::move(*name), as_utf8(std::make_unique<MemberSource>(archive))};
    visit(member);
  }
}

}  // namespace zouave::ingest
