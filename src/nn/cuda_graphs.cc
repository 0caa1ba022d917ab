#include "cuda_graphs.h"

#ifdef ZOUAVE_WITH_CUDA
#include <ATen/ATen.h>
#include <ATen/cuda/CUDAEvent.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>

#include <map>
#include <mutex>

namespace zouave::nn {
namespace {

constexpr int64_t kMaxLength = 256;
constexpr int64_t kMinMeanLength = 8;

// The tokens past a batch's end belong to no sequence, and the sequences past its last are empty.
struct Recording {
  Tokens inputs;
  at::Tensor states;
  at::cuda::CUDAGraph graph;
};

class Graphs {
 public:
  explicit Graphs(Forward forward) : forward_(std::move(forward)) {
    const c10::InferenceMode no_gradients;
    c10::cuda::getCurrentCUDAStream().synchronize();  // The weights were copied on it.
    // No worker has a stream of this priority, so none can stray into a recording.
    const c10::cuda::CUDAStreamGuard guard(c10::cuda::getStreamFromPool(/*isHighPriority=*/true));
    const auto pool = at::cuda::graph_pool_handle();
    for (const int64_t size : {16384, 12288, 10240, 8192, 6144, 4096, 2048, 1024, 512, 256, 64}) {
      const auto zeros = [](int64_t count, at::ScalarType type = at::kLong) {
        return at::zeros({count}, at::device(at::kCUDA).dtype(type));
      };
      Recording& recording = recordings_[size];
      recording.inputs = {zeros(size),
                          zeros(size),
                          zeros(size),
                          at::arange(size, at::device(at::kCUDA).dtype(at::kLong)),
                          {zeros(size / kMinMeanLength + 1, at::kInt), kMaxLength}};
      forward_(
          recording.inputs);  // Libraries set themselves up at first use, which cannot be recorded.
      guard.current_stream().synchronize();
      recording.graph.capture_begin(pool, cudaStreamCaptureModeThreadLocal);
      recording.states = forward_(recording.inputs);
      recording.graph.capture_end();
    }
  }

  at::Tensor replay(const Batch& batch) {
    const c10::InferenceMode no_gradients;
    thread_local const c10::cuda::CUDAStream kStream = c10::cuda::getStreamFromPool();
    c10::cuda::setCurrentCUDAStream(kStream);
    const Tokens tokens = Tokens::of(batch, at::kCUDA);
    const int64_t count = std::ssize(batch.ids);
    const int64_t starts = std::ssize(batch.starts);
    const auto fitting = recordings_.lower_bound(std::max(count, (starts - 1) * kMinMeanLength));
    if (fitting == recordings_.end() || tokens.sequences.max_length > kMaxLength)
      return forward_(tokens);

    // The graphs share their memory, so each waits until the last one's result is copied out.
    Recording& recording = fitting->second;
    const std::scoped_lock lock(mutex_);
    last_use_.block(kStream);
    recording.inputs.ids.narrow(0, 0, count).copy_(tokens.ids);
    recording.inputs.hints.narrow(0, 0, count).copy_(tokens.hints);
    recording.inputs.positions.narrow(0, 0, count).copy_(tokens.positions);
    recording.inputs.sequences.starts.fill_(count)
        .narrow(0, 0, starts)
        .copy_(tokens.sequences.starts);
    recording.graph.replay();
    at::Tensor states = recording.states.index_select(0, tokens.outputs);
    last_use_.record(kStream);
    return states;
  }

 private:
  Forward forward_;
  std::map<int64_t, Recording> recordings_;
  std::mutex mutex_;
  at::cuda::CUDAEvent last_use_;
};

}  // namespace

BatchForward record_cuda_graphs(Forward forward) {
  return [graphs = std::make_shared<Graphs>(std::move(forward))](const Batch& batch) {
    return graphs->replay(batch);
  };
}

}  // namespace zouave::nn
#else
#include "zouave/base/error.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): a CUDA build keeps it.
zouave::nn::BatchForward zouave::nn::record_cuda_graphs(Forward /*forward*/) {
  throw Error("this build has no CUDA support; set ZOUAVE_TOOLCHAIN=cuda to make one");
}
#endif
