#include <csignal>

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/files.h"

namespace zouave::testing {
namespace {

class Cache : public ::testing::Test {
 protected:
  // `shell` runs first, in the same process.
  [[nodiscard]] Arguments locate_after(const std::string& shell) const {
    Arguments command =
        zouave_command({"locate", "--text", "Orage à Lyon", "--device", "cpu", "--cache",
                        folder / "", "--gazetteer", fixture("places.jsonl")});
    command.insert(command.begin(), {"bash", "-c", shell + "; exec \"$@\"", "test"});
    return command;
  }

  // Leaves the catalog alone in the cache, so that the next file to be written is the index.
  void SetUp() override {
    Process(zouave_command(
                {"kb", "info", "--cache", folder / "", "--gazetteer", fixture("places.jsonl")}))
        .wait();
  }

  [[nodiscard]] std::vector<std::filesystem::path> index_files() const {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "indexes")) {
      if (entry.is_regular_file()) files.push_back(entry);
    }
    return files;
  }

  TemporaryFolder folder;
};

TEST_F(Cache, SurvivesAKillWhileAnIndexIsWritten) {
  // Writing past the limit on a file's size kills the process.
  EXPECT_EQ(Process(locate_after("ulimit -c 0 -f 8")).wait().status, -1);
  const auto drafts = index_files();
  ASSERT_EQ(drafts.size(), 1);
  EXPECT_TRUE(is_draft(drafts[0]));
  std::filesystem::last_write_time(
      drafts[0], std::filesystem::file_time_type::clock::now() - std::chrono::days(2));
  EXPECT_THAT(Process(locate_after(":")).wait().out, HasSubstr("Q456"));
  EXPECT_THAT(index_files(), ElementsAre(::testing::Ne(drafts[0])));
}

TEST_F(Cache, KeepsNothingOfAWriteThatFails) {
  const Outcome outcome = Process(locate_after("trap '' XFSZ; ulimit -f 8")).wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
  EXPECT_THAT(index_files(), IsEmpty());
}

TEST_F(Cache, CanBeFilledByTwoProcessesAtOnce) {
  Process first(locate_after(":"));
  const Outcome second = Process(locate_after(":")).wait();
  EXPECT_THAT(second.out, HasSubstr("Q456"));
  EXPECT_EQ(first.wait().out, second.out);
  EXPECT_EQ(index_files().size(), 1);
  EXPECT_THAT(Process(locate_after(":")).wait().err, ::testing::Not(HasSubstr("Embedding")));
}

}  // namespace
}  // namespace zouave::testing
