#include <spdlog/spdlog.h>
#include <unistd.h>

#include <iostream>

#include "commands.h"
#include "flags.h"
#include "zouave/base/bounded_queue.h"
#include "zouave/base/error.h"
#include "zouave/io/messages.h"
#include "zouave/io/post_reader.h"
#include "zouave/io/result_writer.h"
#include "zouave/server/grpc_client.h"
#include "zouave/server/processor.h"

namespace zouave::cli {
namespace {

struct LocateFlags {
  EngineFlags engine;
  v1::LocateRequest request;
  std::filesystem::path file;
  std::optional<std::string> text;
  std::string server;
  std::string token;
  io::Format format = isatty(STDOUT_FILENO) != 0 ? io::Format::kTable : io::Format::kJsonl;
};

using NextPost = std::function<std::optional<io::PostRecord>()>;
using Answer = std::function<v1::LocateResponse()>;
/// Starts the work on a request, and returns what waits for its response.
using Submit = std::function<Answer(const v1::LocateRequest&)>;

struct Pending {
  io::PostRecord record;
  Answer answer;
};

// Returns how many posts failed.
size_t print_results(BoundedQueue<Pending>& queue, io::Format format) {
  io::ResultWriter writer(std::cout, format);
  size_t failures = 0;
  while (const auto pending = queue.pop()) {
    v1::Result result =
        pending->answer ? std::move(*pending->answer().mutable_results(0)) : v1::Result();
    result.set_id(pending->record.id);
    if (!pending->answer) result.set_error(pending->record.error);
    if (result.has_error()) {
      ++failures;
      spdlog::error("{}: {}", pending->record.where, result.error());
    }
    writer.write(result);
  }
  writer.finish();
  return failures;
}

// Reading runs ahead of printing, so batches fill from a file and a slow pipe is answered at once.
void locate_all(const LocateFlags& flags, const NextPost& next_post, const Submit& submit) {
  BoundedQueue<Pending> queue(flags.engine.batcher_options().stream_window_bytes());
  const auto close = [](BoundedQueue<Pending>* open) { open->close(); };
  using Closer = std::unique_ptr<BoundedQueue<Pending>, decltype(close)>;
  auto failures = std::async(std::launch::async, [&] {
    const Closer closer(&queue);
    return print_results(queue, flags.format);
  });
  {
    const Closer closer(&queue);
    while (auto record = next_post()) {
      v1::LocateRequest request = flags.request;
      request.add_posts()->set_text(std::move(record->text));
      Answer answer = record->error.empty() ? submit(request) : nullptr;
      const size_t bytes = server::Batcher::cost_bytes(request) + record->id.size();
      if (!queue.push({std::move(*record), std::move(answer)}, bytes)) break;
    }
  }
  if (const size_t count = failures.get())
    throw Error("{} of the posts could not be processed", count);
}

NextPost open_input(const LocateFlags& flags) {
  if (flags.text) {
    return [record = std::optional<io::PostRecord>(
                {.id = "1", .text = *flags.text, .where = "--text"})]() mutable {
      return std::exchange(record, std::nullopt);
    };
  }
  if (flags.file.empty() && isatty(STDIN_FILENO) != 0)
    throw Error("give a file, --text, or - to type posts");
  return [reader = std::make_shared<io::PostReader>(flags.file.empty() ? "-" : flags.file)] {
    return reader->next();
  };
}

void locate(const LocateFlags& flags) {
  io::check_request(flags.request);
  const NextPost next_post = open_input(flags);
  if (!flags.server.empty()) {
    server::RemoteStream stream(flags.server, flags.token);
    locate_all(flags, next_post, [&](const v1::LocateRequest& request) {
      stream.send(request);
      return [&stream] { return stream.receive(); };
    });
    return;
  }
  const Engine engine = flags.engine.load();
  server::Batcher batcher(server::processor_for(*engine.pipeline), flags.engine.batcher_options());
  locate_all(flags, next_post, [&](const v1::LocateRequest& request) {
    return [ticket = std::make_shared<server::Batcher::Ticket>(batcher.submit(request))] {
      return ticket->take();
    };
  });
}

}  // namespace

void add_locate_command(CLI::App& app) {
  const auto flags = std::make_shared<LocateFlags>();
  CLI::App& command = *app.add_subcommand("locate", "Find the places in posts");
  CLI::Option* file = command.add_option(
      "file", flags->file, "JSON lines or one post a line, plain or gzipped; - for standard input");
  command
      .add_option_function<std::string>(
          "--text", [flags](const std::string& text) { flags->text = text; }, "One post")
      ->excludes(file);
  command.add_option("--server", flags->server,
                     "Ask a running server, which has its own model and gazetteer");
  command.add_option("--token", flags->token, "The server's token")->envname("ZOUAVE_TOKEN");
  command.add_option_function<uint32_t>(
      "--candidates", [flags](uint32_t count) { flags->request.set_candidates(count); },
      "List up to 10 candidates for each place");
  add_choice(command, "--format", flags->format,
             {{"table", io::Format::kTable},
              {"jsonl", io::Format::kJsonl},
              {"geojson", io::Format::kGeoJson},
              {"csv", io::Format::kCsv}},
             "Default: table on a terminal, else jsonl");
  add_request_flags(command, flags->request);
  flags->engine.add_to(command);
  command.callback([flags] { locate(*flags); });
}

}  // namespace zouave::cli
