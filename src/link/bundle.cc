#include "zouave/link/bundle.h"

#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/base/json.h"

namespace zouave::nn {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Config, layers, heads, norm_epsilon)
}
namespace zouave::text {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vocabulary, piece_offset, unknown, begin, end)
}

namespace zouave::link {
namespace {

constexpr const char* kManifestFile = "manifest.json";

std::string read_checked(const std::filesystem::path& path, const nlohmann::json& entry) {
  std::string bytes = read_file(path);
  if (const size_t expected = entry.at("bytes"); bytes.size() != expected) {
    throw Error("the model is damaged: {} has {} bytes instead of {}", path.string(), bytes.size(),
                expected);
  }
  if (sha256(bytes) != entry.at("sha256").get<std::string>()) {
    throw Error("the model is damaged: the checksum of {} is wrong", path.string());
  }
  return bytes;
}

}  // namespace

Bundle Bundle::load(const std::filesystem::path& folder) {
  try {
    const auto manifest = parse_json(read_file(folder / kManifestFile));
    if (const int version = manifest.at("format_version"); version != kFormatVersion) {
      throw Error("the model in {} has format {}; this program reads format {}", folder.string(),
                  version, kFormatVersion);
    }
    const auto& entries = manifest.at("files");
    Bundle bundle{.base_model = manifest.at("base_model"),
                  .config = manifest.at("encoder"),
                  .vocabulary = manifest.at("vocabulary"),
                  .files = {},
                  .encoder_hash =
                      sha256(entries.at(kEncoderFile).dump() + entries.at(kTokenizerFile).dump())};
    for (const auto& [name, entry] : entries.items())
      bundle.files[name] = read_checked(folder / name, entry);
    return bundle;
  } catch (const nlohmann::json::exception& failure) {
    throw Error("the model is damaged: {}: {}", (folder / kManifestFile).string(), failure.what());
  }
}

void Bundle::save(const std::filesystem::path& folder) const {
  nlohmann::json manifest{{"format_version", kFormatVersion},
                          {"base_model", base_model},
                          {"encoder", config},
                          {"vocabulary", vocabulary}};
  for (const auto& [name, bytes] : files) {
    replace_file(folder / name, bytes);
    manifest["files"][name] = {{"bytes", bytes.size()}, {"sha256", sha256(bytes)}};
  }
  replace_file(folder / kManifestFile, manifest.dump(2) + "\n");
}

const std::string& Bundle::file(const std::string& name) const {
  const auto found = files.find(name);
  if (found == files.end()) throw Error("the model lacks {}; its training did not finish", name);
  return found->second;
}

}  // namespace zouave::link
