#include "post_stream.h"

#include <absl/cleanup/cleanup.h>
#include <spdlog/spdlog.h>

#include "zouave/base/bounded_queue.h"
#include "zouave/base/error.h"
#include "zouave/io/times.h"

namespace zouave::cli {
namespace {

using Answer = std::function<v1::LocateResponse()>;
/// Starts the work on a request, and returns what waits for its response.
using Submit = std::function<Answer(const v1::LocateRequest&)>;

struct Pending {
  io::PostRecord record;
  Answer answer;
};

size_t take_results(const PostStream& stream, BoundedQueue<Pending>& queue) {
  const absl::Cleanup closer([&] { queue.close(); });
  size_t failures = 0;
  while (const auto pending = queue.pop()) {
    v1::Result result =
        pending->answer ? std::move(*pending->answer().mutable_results(0)) : v1::Result();
    result.set_id(pending->record.post.id());
    if (!pending->answer) result.set_error(pending->record.error);
    if (result.has_error()) {
      ++failures;
      spdlog::error("{}: {}", pending->record.where, result.error());
    }
    stream.on_result(result, pending->record.post);
  }
  return failures;
}

// A date without an offset is in the zone of this machine, which may not be the server's.
void resolve_time(io::PostRecord& record) try {
  if (record.error.empty() && !record.post.created_at().empty())
    record.post.set_created_at(io::format_time(io::parse_time(record.post.created_at())));
} catch (const Error& fault) {
  record.error = fault.what();
}

size_t run_with(const PostStream& stream, size_t window_bytes, const Submit& submit) {
  BoundedQueue<Pending> queue(window_bytes);
  auto failures = std::async(std::launch::async, [&] { return take_results(stream, queue); });
  {
    const absl::Cleanup closer([&] { queue.close(); });
    while (auto record = stream.next_post()) {
      if (!stream.options.feed().empty()) resolve_time(*record);
      v1::LocateRequest request = stream.options;
      *request.add_posts() = record->post;
      Answer answer = record->error.empty() ? submit(request) : nullptr;
      if (!queue.push({std::move(*record), std::move(answer)}, server::window_bytes(request)))
        break;
    }
  }
  return failures.get();
}

}  // namespace

size_t PostStream::run(server::Service& service) const {
  const server::Service::Lane lane = service.open_stream();
  return run_with(*this, service.stream_window_bytes(), [&](const v1::LocateRequest& request) {
    return [response = service.send(*lane, request).share()] { return response.get(); };
  });
}

size_t PostStream::run(const std::string& server_address, const server::Access& access) const {
  constexpr size_t kWindowBytes = size_t{1} << 20;
  server::RemoteStream remote(server_address, access);
  return run_with(*this, kWindowBytes, [&](const v1::LocateRequest& request) {
    remote.send(request);
    return [&remote] { return remote.receive(); };
  });
}

void check_failures(size_t count) {
  if (count > 0) throw Error("{} of the posts could not be processed", count);
}

}  // namespace zouave::cli
