#include <iostream>
#include <oneapi/dnnl/dnnl.hpp>

#include "benchmark.h"
#include "zouave/base/huge_pages.h"
#include "zouave/base/parallel.h"
#include "zouave/link/bundle.h"
#include "zouave/link/encoders.h"
#include "zouave/nn/network.h"

namespace zouave::benchmark {
namespace {

constexpr int64_t kRows = 512;
constexpr size_t kPostsPerBatch = 16;

// The trunk's int8 products and nothing else, each on its own prepacked weights.
class BareProducts {
 public:
  explicit BareProducts(const nn::Weights& weights) {
    using Type = dnnl::memory::data_type;
    using Layout = dnnl::memory::format_tag;
    for (const auto& [name, matrix] : weights) {
      if (!name.starts_with("layers.") || matrix.dim() != 2) continue;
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

}  // namespace

void measure_encoder(const Workload& workload) {
  const size_t batches = std::min<size_t>(workload.posts.size() / kPostsPerBatch, 150);
  use_cores_on_this_thread(1);
  const auto bundle = link::Bundle::load(ZOUAVE_MODEL);
  const nn::Weights weights = nn::read_safetensors(bundle.file(link::Bundle::kEncoderFile));
  const nn::Network network(weights, bundle.config, {nn::Precision::kInt8});
  const text::Tokenizer tokenizer(bundle.file(link::Bundle::kTokenizerFile), bundle.vocabulary);
  const kb::Gazetteer no_places(std::vector<kb::Place>{});
  BareProducts bare(weights);

  // The two take turns, so that a busy machine slows both alike. The first round warms up.
  double tokens = 0;
  double encoder_s = 0;
  double bare_s = 0;
  for (int round = 0; round < 2; ++round) {
    tokens = encoder_s = bare_s = 0;
    for (size_t first = 0; first < batches * kPostsPerBatch; first += kPostsPerBatch) {
      nn::Batch batch;
      for (size_t i = first; i < first + kPostsPerBatch; ++i) {
        const text::Passage post = tokenizer.read(text::decode(workload.posts[i]));
        link::Inputs(tokenizer, no_places)
            .add_post(post, std::vector<int64_t>(post.tokens.size()), batch);
      }
      tokens += static_cast<double>(batch.ids.size());
      encoder_s += seconds_for([&] { const link::PostStates states(network, batch); });
      bare_s += seconds_for([&] { bare.run(); });
    }
  }
  const double limit = static_cast<double>(batches) * kRows / bare_s;
  std::cout << std::format("| oneDNN's bare int8 products, one core | {:.0f} tokens/s | |\n", limit)
            << std::format("| mention encoder, one core | {:.0f} tokens/s | {:.3f} of that |\n",
                           tokens / encoder_s, tokens / encoder_s / limit);
}

}  // namespace zouave::benchmark
