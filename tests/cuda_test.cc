#include <ATen/ATen.h>

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/parallel.h"
#include "zouave/nn/encoder.h"
#include "zouave/train/random.h"

namespace zouave::testing {
namespace {

class Cuda : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!nn::cuda_is_usable()) GTEST_SKIP() << "this needs a GPU and the CUDA build";
  }
};

// The worst row's, so that one wrong token among thousands shows. NaN fails any comparison.
float worst_error(const at::Tensor& rows, const at::Tensor& expected) {
  return ((rows.cpu().to(at::kFloat) - expected).norm(2, 1) / expected.norm(2, 1))
      .max()
      .item<float>();
}

nn::Batch random_batch(size_t sequences, size_t min_length, size_t max_length) {
  train::Random random(sequences, max_length);
  nn::Batch batch;
  for (size_t i = 0; i < sequences; ++i) {
    for (size_t left = min_length + random.below(max_length - min_length + 1); left > 0; --left) {
      batch.add_token(static_cast<int64_t>(random.below(20'000)), 0);
      if (left % 3 == 1) batch.keep_last();
    }
    batch.end_sequence();
  }
  return batch;
}

double gpu_memory_mb() {
  return std::stod(
      Process({"nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"})
          .wait()
          .out);
}

TEST_F(Cuda, AttentionAgreesWithTheCpuForwardAndBackward) {
  at::manual_seed(1);
  const at::Tensor starts = at::tensor({0, 3, 10, 26, 159}, at::kInt);
  const at::Tensor upstream = at::randn({159, 128});
  const at::Tensor on_cpu = at::randn({159, 384}).requires_grad_();
  const at::Tensor on_gpu = on_cpu.detach().to(at::kCUDA, at::kHalf).requires_grad_();
  const at::Tensor expected = nn::attention(on_cpu, {starts}, 2);
  const at::Tensor found = nn::attention(on_gpu, {starts.cuda(), 133}, 2);
  expected.backward(upstream);
  found.backward(upstream.to(found.options()));
  EXPECT_LT(worst_error(found, expected), 0.01);
  EXPECT_LT(worst_error(on_gpu.grad(), on_cpu.grad()), 0.01);
}

TEST_F(Cuda, TheEncoderAgreesWithTheCpuOnEveryShapeAndThread) {
  const auto bundle = link::Bundle::load(shipped_model());
  const nn::Weights weights = nn::read_safetensors(bundle.file(link::Bundle::kEncoderFile));
  const nn::Encoder on_cpu(weights, bundle.config, {});
  const nn::Encoder on_gpu(
      weights, bundle.config,
      {.precision = nn::Precision::kFloat16, .device = nn::Device::kCuda, .records_graphs = true});
  // The last two fit no graph.
  const std::vector batches{random_batch(1, 1, 1),      random_batch(1, 64, 64),
                            random_batch(7, 3, 60),     random_batch(500, 1, 3),
                            random_batch(64, 256, 256), random_batch(100, 3, 200),
                            random_batch(2, 257, 400),  random_batch(3000, 1, 2)};
  std::vector<at::Tensor> expected;
  for (const nn::Batch& batch : batches) expected.push_back(on_cpu.forward(batch));
  for_each_slice(20 * batches.size(), 1, 5, [&](size_t turn, size_t) {
    const size_t i = turn % batches.size();
    EXPECT_LT(worst_error(on_gpu.forward(batches[i]), expected[i]), 0.05) << "batch " << i;
  });
}

TEST_F(Cuda, ReloadsUnderLoadDropNoCallAndKeepNoMemory) {
  Arguments flags = small_engine_flags("cuda");
  flags.insert(flags.end(), {"--repeat-cache", "0", "--threads", "4"});
  const RunningServer server(flags);
  std::atomic<bool> is_done = false;
  std::vector<std::jthread> callers;
  for (const size_t posts : {1, 8, 300}) {
    callers.emplace_back([&, posts] {
      const auto request = request_for(std::vector<std::string>(posts, "Inondation à Lyon"));
      while (!is_done) {
        grpc::ClientContext context;
        v1::LocateResponse response;
        ASSERT_TRUE(server.stub->Locate(&context, request, &response).ok());
        for (const auto& result : response.results()) {
          ASSERT_EQ(result.mentions_size(), 2) << result.error();
          ASSERT_EQ(result.mentions(1).place().id(), "Q456");
        }
      }
    });
  }
  const auto memory_mb_after = [&](int reloads) {
    for (int i = 0; i < reloads; ++i) {
      grpc::ClientContext context;
      v1::InfoResponse info;
      EXPECT_EQ(server.stub->Reload(&context, {}, &info).error_message(), "");
    }
    return gpu_memory_mb();
  };
  const double early_mb = memory_mb_after(5);
  const double late_mb = memory_mb_after(35);
  is_done = true;
  EXPECT_LT(late_mb, 1.5 * early_mb);
}

TEST_F(Cuda, FineTuningLearnsAModelThatTheCpuServes) {
  const TemporaryFolder folder;
  const std::string posts = folder.with("posts", posts_with_a_new_word());
  const Outcome training =
      Process(zouave_command({"train", posts, "--from", shipped_model(), "--work", folder / "work",
                              "--output", folder / "model"},
                             small_engine_flags("cuda")))
          .wait();
  ASSERT_EQ(training.status, 0) << training.err;
  const auto figures = nlohmann::json::parse(
      Process(zouave_command({"eval", posts, "--model", folder / "model"}, small_engine_flags()))
          .wait()
          .out);
  EXPECT_EQ(figures["f1_DAMAGES"], 1);
  EXPECT_EQ(figures["place_f1"], 1);
}

}  // namespace
}  // namespace zouave::testing
