#include "zouave/kb/catalog.h"

#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include "zouave/base/environment.h"
#include "zouave/base/hash.h"
#include "zouave/base/resources.h"
#include "zouave/kb/place_files.h"

namespace zouave::kb {
namespace {

// Raise it with any change to what is made of a gazetteer file.
constexpr std::string_view kLayoutVersion = "1";
constexpr size_t kHashArray = Gazetteer::kArrayCount + NameIndex::kArrayCount;
constexpr size_t kFaultsArray = kHashArray + 1;

std::string text_in(const ArrayFile& file, size_t array) {
  const auto characters = file.array<char>(array);
  return {characters.begin(), characters.end()};
}

std::string key_for(std::span<const std::filesystem::path> files) {
  Hash key;
  key.add(kLayoutVersion).add(version());
  for (const char* rules : {"columns.tsv", "name_words.tsv", "nicknames.tsv"})
    key.add(resource(rules));
  for (const auto& file : files) key.add(file.filename().string()).add(MappedFile(file));
  return key.hex();
}

}  // namespace

Catalog::Catalog(const Gazetteer& places) : gazetteer(places), names(places) {
  Hash content;
  for (const auto array : gazetteer.arrays()) content.add(array);
  hash = content.hex();
}

Catalog::Catalog(const std::shared_ptr<const ArrayFile>& file)
    : gazetteer(file),
      names(gazetteer, file, Gazetteer::kArrayCount),
      hash(text_in(*file, kHashArray)) {}

Catalog Catalog::load(std::span<const std::filesystem::path> files,
                      const std::filesystem::path& cache) {
  const std::string name = "catalogs/" + key_for(files);
  auto file = ArrayFile::open_any(cached_paths(cache, name));
  if (!file) {
    PlaceList list = read_places(files);
    const Gazetteer places(std::exchange(list.places, {}));
    const Catalog made(places);
    const std::string faults = absl::StrJoin(list.faults, "\n");
    ByteArrays arrays = made.gazetteer.arrays();
    std::ranges::copy(made.names.arrays(), std::back_inserter(arrays));
    arrays.push_back(std::as_bytes(std::span(made.hash)));
    arrays.push_back(std::as_bytes(std::span(faults)));
    file = ArrayFile::create(cache / name, arrays);
  }
  for (const std::string& fault : split(text_in(*file, kFaultsArray), '\n'))
    spdlog::error("{}", fault);
  return Catalog(file);
}

}  // namespace zouave::kb
