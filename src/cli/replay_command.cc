#include <spdlog/spdlog.h>

#include <deque>

#include "commands.h"
#include "post_stream.h"
#include "serving.h"
#include "signals.h"
#include "zouave/base/error.h"
#include "zouave/base/progress.h"
#include "zouave/io/times.h"

namespace zouave::cli {
namespace {

struct ReplayFlags {
  ServeFlags serve;
  v1::LocateRequest request;
  std::filesystem::path file;
  io::ReadOptions input;
  std::string server;
  double speed = 60;
};

struct TimedRecord {
  absl::Time time;
  io::PostRecord record;
};

// Exports often have the latest post first. Those that cannot be played come before the others.
std::deque<TimedRecord> read_in_order(const ReplayFlags& flags) {
  std::deque<TimedRecord> records;
  io::PostReader reader(flags.file, flags.input);
  while (auto record = reader.next()) {
    absl::Time time = absl::InfinitePast();
    try {
      if (!record->post.created_at().empty()) time = io::parse_time(record->post.created_at());
    } catch (const Error& fault) {
      record->error = fault.what();
    }
    records.push_back({time, std::move(*record)});
  }
  std::ranges::stable_sort(records, {}, &TimedRecord::time);
  return records;
}

void replay(const ReplayFlags& flags) {
  std::deque<TimedRecord> records = read_in_order(flags);
  std::optional<Serving> serving;
  if (flags.server.empty()) serving.emplace(flags.serve);
  Progress progress("Playing posts", records.size());
  const absl::Time began = absl::Now();
  absl::Time first = absl::InfinitePast();
  const auto next_post = [&]() -> std::optional<io::PostRecord> {
    if (records.empty()) return std::nullopt;
    auto [time, record] = std::move(records.front());
    records.pop_front();
    if (first == absl::InfinitePast()) first = time;
    const bool waits = flags.speed > 0 && time != first;
    const absl::Duration delay =
        waits ? began + (time - first) / flags.speed - absl::Now() : absl::ZeroDuration();
    if (wait_for_stop(
            absl::ToChronoNanoseconds(std::clamp(delay, absl::ZeroDuration(), absl::Hours(1e5)))))
      return std::nullopt;
    return std::move(record);
  };
  PostStream stream{flags.request, next_post,
                    [&](const v1::Result&, const v1::Post&) { progress.advance(1); }};
  if (stream.options.feed().empty()) stream.options.set_feed(flags.file.stem().string());
  spdlog::info("Playing {} posts into the feed {}", records.size(), stream.options.feed());
  const size_t failures =
      serving ? stream.run(serving->service()) : stream.run(flags.server, flags.serve.access);
  if (serving) {
    spdlog::info("The replay is over; the map stays up until Ctrl-C");
    serving->wait();
  }
  check_failures(failures);
}

}  // namespace

void add_replay_command(CLI::App& app) {
  const auto flags = std::make_shared<ReplayFlags>();
  CLI::App& command =
      *app.add_subcommand("replay", "Play a file of posts into a feed, and serve its map");
  command.add_option("file", flags->file, "Posts, as for locate; the feed takes its name")
      ->required();
  command.add_option("--speed", flags->speed, "How many times faster than life; 0 for no waiting")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  command.add_option("--server", flags->server, "Play into a running server instead");
  add_input_flags(command, flags->input);
  add_request_flags(command, flags->request);
  add_feed_flags(command, flags->request);
  flags->serve.add_to(command);
  command.callback([flags] { replay(*flags); });
}

}  // namespace zouave::cli
