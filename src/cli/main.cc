

#include <CLI/CLI.hpp>
#include <csignal>

#include "commands.h"
#include "logging.h"
#include "zouave/base/environment.h"
#include "zouave/base/parallel.h"

namespace {

int run(int argc, char** argv) {
  zouave::keep_freed_memory();
  std::signal(SIGPIPE, SIG_IGN);  // A reader that has gone shows as a failed write.
  zouave::cli::start_log();

  CLI::App app("Says where French social-media posts are about.", "zouave");
  app.set_version_flag("--version", std::string(zouave::version()));
  app.require_subcommand(1);
  zouave::cli::add_serve_command(app);
  zouave::cli::add_health_command(app);
  zouave::cli::add_locate_command(app);
  zouave::cli::add_replay_command(app);
  zouave::cli::add_eval_command(app);
  zouave::cli::add_train_command(app);
  zouave::cli::add_kb_command(app);
  zouave::cli::add_corpus_command(app);
  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure) == 0 ? 0 : 2;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    zouave::cli::report_failure(failure.what());
    return 1;
  }
}
