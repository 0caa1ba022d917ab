#include "support/fixtures.h"
#include "support/mock_http.h"
#include "support/process.h"
#include "zouave/base/files.h"

namespace zouave::testing {
namespace {

// Runs find_installer with a PATH that has no installer, against a mock of the release.
class FindInstaller : public ::testing::Test {
 protected:
  Outcome run(const std::string& expected_content) {
    constexpr const char* kScript = R"sh(
      mkdir -p "$2/path"
      for tool in curl mkdir sha256sum chmod mv rm; do ln -sf "$(type -P $tool)" "$2/path"; done
      source "$1"
      PATH=$2/path micromamba_url=$3/${micromamba_url#https://github.com/} micromamba_sha256=$4
      find_installer "$2/cache")sh";
    return Process({"bash", "-c", kScript, "test", project_file("scripts/lib/micromamba.sh"),
                    folder / "", release.url(), sha256(expected_content)})
        .wait();
  }

  TemporaryFolder folder;
  std::atomic<int> downloads = 0;
  MockHttp release{[this](const httplib::Request& request, httplib::Response& response) {
    if (request.path ==
        "/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64") {
      response.set_redirect("/asset");
    } else if (request.path == "/asset") {
      ++downloads;
      response.set_content("program", "application/octet-stream");
    } else {
      response.status = 404;
    }
  }};
};

TEST_F(FindInstaller, FetchesMicromambaOnce) {
  for (int start = 0; start < 2; ++start)
    EXPECT_THAT(run("program").out, ::testing::EndsWith("cache/bin/micromamba\n"));
  EXPECT_EQ(read_file(folder / "cache/bin/micromamba"), "program");
  EXPECT_EQ(downloads, 1);
}

TEST_F(FindInstaller, KeepsNothingWithAWrongChecksum) {
  const Outcome outcome = run("another program");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("checksum"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "cache/bin"));
}

TEST_F(FindInstaller, PrefersThePath) {
  std::filesystem::permissions(folder.with("path/conda", ""), std::filesystem::perms::owner_all);
  EXPECT_THAT(run("program").out, ::testing::EndsWith("path/conda\n"));
  EXPECT_EQ(downloads, 0);
}

}  // namespace
}  // namespace zouave::testing
