#include "support/fixtures.h"

#include <absl/synchronization/mutex.h>

#ifdef ABSL_HAVE_THREAD_SANITIZER
// Under TSan the header calls this, which a library built without it lacks.
void absl::Mutex::Dtor() {}
#endif

namespace zouave::testing {

std::filesystem::path project_file(const std::string& name) {
  return std::filesystem::path(ZOUAVE_ROOT) / name;
}
std::filesystem::path fixture(const std::string& name) {
  return project_file("tests/fixtures/" + name);
}
std::filesystem::path shipped_model() { return project_file("models/zouave-1"); }
std::filesystem::path test_cache() { return ZOUAVE_TEST_CACHE; }

const kb::Gazetteer& small_gazetteer() {
  static const auto kCatalog =
      kb::Catalog::load(std::vector{fixture("places.jsonl")}, test_cache());
  return kCatalog.gazetteer;
}

server::Engine small_engine() {
  static const server::Engine kEngine{std::make_shared<link::Pipeline>(
      link::Bundle::load(shipped_model()), kb::Catalog(small_gazetteer()),
      link::PipelineOptions{.cache = test_cache()})};
  return kEngine;
}

const link::Pipeline& small_pipeline() { return *small_engine().pipeline; }

std::vector<std::string> small_engine_flags(const std::string& device) {
  return {"--gazetteer", fixture("places.jsonl"), "--cache", test_cache(), "--device", device};
}

std::string posts_with_a_new_word() {
  std::string lines;
  for (int i = 10; i < 40; ++i) {
    lines += std::format(
        R"({{"text":"Le glouglou monte à Lyon depuis {} min","mentions":[)"
        R"({{"start":3,"end":11,"label":"DAMAGES"}},{{"start":20,"end":24,"label":"GEOLOC","entity":"Q456"}}]}})"
        "\n",
        i);
  }
  return lines;
}

std::string error_from(const std::function<void()>& action) {
  try {
    action();
    return "no error";
  } catch (const Error& failure) {
    return failure.what();
  }
}

}  // namespace zouave::testing
