#include "client.h"

#include <grpcpp/grpcpp.h>

#include <latch>
#include <random>
#include <thread>

#include "zouave/base/error.h"
#include "zouave/base/parallel.h"

namespace zouave::benchmark {

using testing::request_for;
using testing::RunningServer;

void call_all(const RunningServer& server, Posts posts, size_t posts_per_call, size_t callers,
              v1::Rerank rerank) {
  for_each_slice(posts.size(), posts_per_call, callers, [&](size_t begin, size_t end) {
    v1::LocateRequest request = request_for(posts.subspan(begin, end - begin));
    request.set_rerank(rerank);
    grpc::ClientContext context;
    v1::LocateResponse response;
    const grpc::Status status = server.stub->Locate(&context, request, &response);
    if (response.results_size() != request.posts_size())
      throw Error("a call failed: {}", status.error_message());
  });
}

double unary_rate(const RunningServer& server, Posts posts, size_t posts_per_call,
                  v1::Rerank rerank) {
  return static_cast<double>(posts.size()) /
         seconds_for([&] { call_all(server, posts, posts_per_call, 1, rerank); });
}

void stream_all(const RunningServer& server, Posts posts, size_t posts_per_message) {
  grpc::ClientContext context;
  const auto stream = server.stub->LocateStream(&context);
  const std::jthread writer([&] {
    for (size_t i = 0; i < posts.size(); i += posts_per_message)
      stream->Write(request_for(posts.subspan(i, std::min(posts_per_message, posts.size() - i))));
    stream->WritesDone();
  });
  size_t answered = 0;
  for (v1::LocateResponse response; stream->Read(&response);) answered += response.results().size();
  if (!stream->Finish().ok() || answered != posts.size()) throw Error("the stream failed");
}

std::vector<CallOutcome> call_at_random(const RunningServer& server, Posts posts,
                                        const Arrivals& arrivals) {
  struct Call {
    v1::LocateRequest request;
    v1::LocateResponse response;
    grpc::ClientContext context;
  };
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs must be comparable.
  std::exponential_distribution<double> gap_s(arrivals.calls_per_s);
  std::vector<CallOutcome> outcomes(arrivals.calls);
  std::latch unanswered(std::ssize(outcomes));
  const Stopwatch stopwatch;
  double due_s = 0;
  for (size_t i = 0; i < outcomes.size(); ++i, due_s += gap_s(random)) {
    const size_t first = i % (posts.size() / arrivals.posts_per_call) * arrivals.posts_per_call;
    const Posts own = posts.subspan(first, arrivals.posts_per_call);
    const auto call = std::make_shared<Call>(request_for(own));
    std::this_thread::sleep_for(std::chrono::duration<double>(due_s - stopwatch.seconds()));
    call->context.set_deadline(std::chrono::system_clock::now() + arrivals.deadline);
    server.stub->async()->Locate(&call->context, &call->request, &call->response,
                                 [&, call, own, i, due_s](const grpc::Status& status) {
                                   outcomes[i] = {status.error_code(), own, due_s,
                                                  stopwatch.seconds() - due_s};
                                   unanswered.count_down();
                                 });
  }
  unanswered.wait();
  return outcomes;
}

}  // namespace zouave::benchmark
