#pragma once

#include <CLI/App.hpp>

namespace zouave::cli {

// Each adds a subcommand whose callback runs it. A callback reports failure by throwing.
void add_serve_command(CLI::App& app);
void add_health_command(CLI::App& app);
void add_locate_command(CLI::App& app);
void add_replay_command(CLI::App& app);
void add_eval_command(CLI::App& app);
void add_train_command(CLI::App& app);
void add_kb_command(CLI::App& app);
void add_corpus_command(CLI::App& app);

}  // namespace zouave::cli
