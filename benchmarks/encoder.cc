#include <ATen/ATen.h>

#include <oneapi/dnnl/dnnl.hpp>
#include <print>

#include "benchmark.h"
#include "zouave/base/error.h"
#include "zouave/base/huge_pages.h"
#include "zouave/base/parallel.h"
#include "zouave/link/bundle.h"
#include "zouave/link/encoders.h"
#include "zouave/nn/network.h"

namespace zouave::benchmark {
namespace {

constexpr int64_t kRows = 512;
bool is_trunk_matrix(const std::string& name, const at::Tensor& tensor) {
  return name.starts_with("layers.") && tensor.dim() == 2;
}

// The trunk's int8 products and nothing else, each on its own prepacked weights.
class BareProducts {
 public:
  explicit BareProducts(const nn::Weights& weights) {
    using Type = dnnl::memory::data_type;
    using Layout = dnnl::memory::format_tag;
    for (const auto& [name, matrix] : weights) {
      if (!is_trunk_matrix(name, matrix)) continue;
      const dnnl::matmul::primitive_desc description(
          engine_, {{kRows, matrix.size(1)}, Type::u8, Layout::ab},
          {{matrix.size(1), matrix.size(0)}, Type::s8, Layout::any},
          {{kRows, matrix.size(0)}, Type::s32, Layout::ab});
      const dnnl::memory packed(
          description.weights_desc(), engine_,
          storage_.emplace_back(allocate_in_huge_pages(description.weights_desc().get_size()))
              .get());
      std::memset(packed.get_data_handle(), 3, packed.get_desc().get_size());
      products_.emplace_back(
          dnnl::matmul(description),
          Arguments{{DNNL_ARG_SRC, {description.src_desc(), engine_, input_.data()}},
                    {DNNL_ARG_WEIGHTS, packed},
                    {DNNL_ARG_DST, {description.dst_desc(), engine_, output_.data()}}});
    }
  }

  void run() {
    for (const auto& [product, arguments] : products_) product.execute(stream_, arguments);
    stream_.wait();
  }

 private:
  using Arguments = std::unordered_map<int, dnnl::memory>;
  static constexpr size_t kMaxWidth = 4096;
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::vector<std::shared_ptr<void>> storage_;
  std::vector<uint8_t> input_ = std::vector<uint8_t>(kRows * kMaxWidth, 5);
  std::vector<int32_t> output_ = std::vector<int32_t>(kRows * kMaxWidth);
  std::vector<std::pair<dnnl::matmul, Arguments>> products_;
};

struct Model {
  link::Bundle bundle = link::Bundle::load(ZOUAVE_MODEL);
  nn::Weights weights = nn::read_safetensors(bundle.file(link::Bundle::kEncoderFile));
};

// Batches of consecutive posts, each ended as soon as `is_full`.
std::vector<nn::Batch> batches_of(Posts posts, const link::Bundle& bundle, const auto& is_full) {
  const text::Tokenizer tokenizer(bundle.file(link::Bundle::kTokenizerFile), bundle.vocabulary);
  const kb::Gazetteer no_places(std::vector<kb::Place>{});
  const link::Inputs inputs(tokenizer, no_places);
  std::vector<nn::Batch> batches(1);
  for (const std::string& text : posts) {
    const text::Passage post = tokenizer.read(text::decode(text));
    inputs.add_post(post, std::vector<int64_t>(post.tokens.size()), batches.back());
    if (is_full(batches.back())) batches.emplace_back();
  }
  batches.pop_back();
  return batches;
}

struct Pace {
  double tokens = 0;
  double seconds = 0;

  void add(size_t count, const auto& action) {
    tokens += static_cast<double>(count);
    seconds += seconds_for(action);
  }
  [[nodiscard]] double tokens_per_s() const { return tokens / seconds; }
};

// `round` lets the two take turns, so that a busy machine slows both alike. The first warms up.
void compare(std::string_view products, std::string_view where, const auto& round) {
  Pace encoder;
  Pace bare;
  round(encoder, bare);
  encoder = bare = {};
  round(encoder, bare);
  std::println("| {}, {} | {:.0f} tokens/s | |", products, where, bare.tokens_per_s());
  std::println("| mention encoder, {} | {:.0f} tokens/s | {:.3f} of that |", where,
               encoder.tokens_per_s(), encoder.tokens_per_s() / bare.tokens_per_s());
}

}  // namespace

void measure_encoder(const Workload& workload) {
  constexpr size_t kPostsPerBatch = 16;
  use_cores_on_this_thread(1);
  const Model model;
  const nn::Network network(model.weights, model.bundle.config, {nn::Precision::kInt8});
  const auto batches =
      batches_of(Posts(workload.posts).first(std::min(workload.posts.size(), 150 * kPostsPerBatch)),
                 model.bundle,
                 [](const nn::Batch& batch) { return batch.sequence_count() >= kPostsPerBatch; });
  BareProducts products(model.weights);
  compare("oneDNN's bare int8 products", "one core", [&](Pace& encoder, Pace& bare) {
    for (const nn::Batch& batch : batches) {
      encoder.add(batch.ids.size(), [&] { const link::PostStates states(network, batch); });
      bare.add(kRows, [&] { products.run(); });
    }
  });
}

void measure_encoder_on_cuda(const Workload& workload) {
  constexpr size_t kBatchTokens = 10'000;  // About what a busy server takes.
  constexpr size_t kWorkers = 4;
  constexpr size_t kPassesPerTurn = 200;
  if (!nn::cuda_is_usable()) throw Error("this needs a GPU, and ZOUAVE_TOOLCHAIN=cuda");
  const Model model;
  const nn::Network network(
      model.weights, model.bundle.config,
      {.precision = nn::Precision::kFloat16, .device = nn::Device::kCuda, .records_graphs = true});
  const auto batches = batches_of(workload.posts, model.bundle, [](const nn::Batch& batch) {
    return batch.ids.size() >= kBatchTokens;
  });
  if (batches.empty()) throw Error("the posts have fewer than {} tokens", kBatchTokens);
  size_t tokens = 0;
  for (size_t pass = 0; pass < kPassesPerTurn; ++pass)
    tokens += batches[pass % batches.size()].ids.size();
  std::vector<std::pair<at::Tensor, at::Tensor>> products;
  for (const auto& [name, matrix] : model.weights) {
    if (!is_trunk_matrix(name, matrix)) continue;
    const auto options = at::device(at::kCUDA).dtype(at::kHalf);
    products.emplace_back(at::randn({kBatchTokens, matrix.size(1)}, options),
                          at::randn(matrix.sizes(), options));
  }
  compare("cuBLAS's bare fp16 products", "on the GPU", [&](Pace& encoder, Pace& bare) {
    for (int turn = 0; turn < 3; ++turn) {
      encoder.add(tokens, [&] {
        for_each_slice(kPassesPerTurn, 1, kWorkers, [&](size_t pass, size_t) {
          const link::PostStates states(network, batches[pass % batches.size()]);
        });
      });
      bare.add(kPassesPerTurn * kBatchTokens, [&] {
        at::Tensor last;
        for (size_t pass = 0; pass < kPassesPerTurn; ++pass) {
          for (const auto& [rows, matrix] : products) last = at::linear(rows, matrix);
        }
        std::ignore = last[0].cpu();  // Waits for the GPU.
      });
    }
  });
}

}  // namespace zouave::benchmark
