#include <absl/cleanup/cleanup.h>
#include <unistd.h>

#include <iostream>

#include "commands.h"
#include "post_stream.h"
#include "serve_flags.h"
#include "zouave/base/error.h"
#include "zouave/base/progress.h"
#include "zouave/io/messages.h"
#include "zouave/io/result_writer.h"

namespace zouave::cli {
namespace {

struct LocateFlags {
  ServiceFlags service;
  v1::LocateRequest request;
  std::filesystem::path file;
  io::ReadOptions input;
  std::optional<std::string> text;
  std::string server;
  server::Access access;
  io::Format format = isatty(STDOUT_FILENO) != 0 ? io::Format::kTable : io::Format::kJsonl;
};

std::function<std::optional<io::PostRecord>()> open_input(const LocateFlags& flags,
                                                          std::optional<Progress>& progress) {
  if (flags.text) {
    std::optional<io::PostRecord> record({.where = "--text"});
    record->post.set_id("1");
    record->post.set_text(*flags.text);
    return [record]() mutable { return std::exchange(record, std::nullopt); };
  }
  if (flags.file.empty() && isatty(STDIN_FILENO) != 0)
    throw Error("give a file, --text, or - to type posts");
  io::ReadOptions options = flags.input;
  options.on_read = [&progress](size_t bytes) {
    if (progress) progress->advance(bytes);
  };
  return [reader = std::make_shared<io::PostReader>(flags.file.empty() ? "-" : flags.file,
                                                    options)] { return reader->next(); };
}

void locate(const LocateFlags& flags) {
  io::check_request(flags.request);
  std::optional<Progress> progress;
  PostStream stream{flags.request, open_input(flags, progress)};
  Engine engine = flags.server.empty() ? flags.service.engine.load() : Engine();
  // Results on the terminal are their own progress.
  if (isatty(STDERR_FILENO) != 0 && isatty(STDOUT_FILENO) == 0)
    progress.emplace("Bytes read", std::filesystem::is_regular_file(flags.file)
                                       ? std::filesystem::file_size(flags.file)
                                       : 0);
  io::ResultWriter writer(std::cout, flags.format);
  const absl::Cleanup finisher([&] { writer.finish(); });
  stream.on_result = [&](const v1::Result& result, const v1::Post& post) {
    writer.write(result, post.text());
  };
  if (!engine.pipeline) {
    check_failures(stream.run(flags.server, flags.access));
    return;
  }
  server::Service service([&] { return std::move(engine); }, flags.service.options());
  check_failures(stream.run(service));
}

}  // namespace

void add_locate_command(CLI::App& app) {
  const auto flags = std::make_shared<LocateFlags>();
  CLI::App& command = *app.add_subcommand("locate", "Find the places in posts");
  CLI::Option* file = command.add_option(
      "file", flags->file, "JSON, CSV or one post a line, plain or gzipped; - for standard input");
  command
      .add_option_function<std::string>(
          "--text", [flags](const std::string& text) { flags->text = text; }, "One post")
      ->excludes(file);
  command.add_option("--server", flags->server,
                     "Ask a running server, which has its own model and gazetteer");
  add_access_flags(command, flags->access);
  command.add_option_function<uint32_t>(
      "--candidates", [flags](uint32_t count) { flags->request.set_candidates(count); },
      "List up to 10 candidates for each place");
  add_choice(command, "--format", flags->format,
             {{"table", io::Format::kTable},
              {"jsonl", io::Format::kJsonl},
              {"geojson", io::Format::kGeoJson},
              {"csv", io::Format::kCsv},
              {"label-studio", io::Format::kLabelStudio}},
             "Default: table on a terminal, else jsonl");
  add_input_flags(command, flags->input);
  add_request_flags(command, flags->request);
  add_feed_flags(command, flags->request);
  flags->service.add_to(command);
  command.callback([flags] { locate(*flags); });
}

}  // namespace zouave::cli
