#include "int8_product.h"

#include <omp.h>

#include <algorithm>
#include <array>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <vector>

#include "zouave/base/huge_pages.h"

namespace zouave::nn {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

bool has(dnnl::cpu_isa isa) {
  const auto wanted = static_cast<unsigned>(isa);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

// On plain AVX2, matmul has only oneDNN's older GEMM. That packs the weights at each call, and is
// left without its kernels by the copy of oneDNN in libtorch, so it runs 13 times too slowly. A
// convolution of width one is the same product.
bool is_convolution() { return !has(dnnl::cpu_isa::avx512_core) && !has(dnnl::cpu_isa::avx2_vnni); }

dnnl::memory::desc row_major_weights(int64_t outputs, int64_t inputs) {
  if (is_convolution()) return {{outputs, inputs, 1}, Type::s8, Layout::oiw};
  return {{inputs, outputs}, Type::s8, Layout::ba};
}

dnnl::primitive_desc describe(int64_t rows, const dnnl::memory::desc& weights) {
  const auto extents = weights.get_dims();
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  if (is_convolution()) {
    return dnnl::convolution_forward::primitive_desc(
        engine(), dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
        {{1, extents[1], rows}, Type::u8, Layout::nwc}, weights,
        {{1, extents[0], rows}, Type::s32, Layout::nwc}, {1}, {0}, {0}, attributes);
  }
  return dnnl::matmul::primitive_desc(engine(), {{rows, extents[0]}, Type::u8, Layout::ab}, weights,
                                      {{rows, extents[1]}, Type::s32, Layout::ab}, attributes);
}

// oneDNN leaves work undone if OpenMP gives it fewer threads than it planned for, which the
// environment can ask for. Returns how many it may plan for.
int settle_thread_count() {
  omp_set_dynamic(0);
  const bool may_fork = omp_get_active_level() < omp_get_max_active_levels();
  const int threads = std::min(omp_get_max_threads(), may_fork ? omp_get_thread_limit() : 1);
  omp_set_num_threads(threads);
  return threads;
}

struct Kernel {
  explicit Kernel(const dnnl::primitive_desc& description)
      : product(description),
        levels(description.src_desc(), engine(), nullptr),
        sums(description.dst_desc(), engine(), nullptr),
        scratch(description.scratchpad_desc(), engine(), nullptr) {}

  dnnl::primitive product;
  dnnl::memory levels;
  dnnl::memory sums;
  dnnl::memory scratch;
};

}  // namespace

struct Int8Product::State {
  std::shared_ptr<void> storage;
  dnnl::memory weights;
  int64_t inputs;
  int64_t outputs;
};

Int8Product::Int8Product(const int8_t* weights, int64_t outputs, int64_t inputs) {
  settle_thread_count();
  dnnl::memory plain(row_major_weights(outputs, inputs), engine(), const_cast<int8_t*>(weights));
  const auto layout =
      describe(kMaxRows, {plain.get_desc().get_dims(), Type::s8, Layout::any}).weights_desc();
  const std::shared_ptr<void> storage = allocate_in_huge_pages(layout.get_size());
  dnnl::memory packed(layout, engine(), storage.get());
  dnnl::stream stream(engine());
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  state_ = std::make_unique<State>(storage, packed, inputs, outputs);
}

Int8Product::~Int8Product() = default;

int32_t Int8Product::top_level() {
  return has(dnnl::cpu_isa::avx512_core_vnni) || has(dnnl::cpu_isa::avx2_vnni) ? 255 : 127;
}

void Int8Product::multiply(const uint8_t* levels, int64_t rows, void* sums) const {
  // Matrices of one shape share kernels, which hold the number of threads that they were made for.
  thread_local std::map<std::array<int64_t, 4>, Kernel> kernels;
  thread_local std::vector<std::byte> scratch;
  thread_local dnnl::stream stream(engine());
  const std::array<int64_t, 4> key{rows, state_->inputs, state_->outputs, settle_thread_count()};
  auto found = kernels.find(key);
  if (found == kernels.end()) {
    found = kernels.emplace(key, describe(rows, state_->weights.get_desc())).first;
    scratch.resize(std::max(scratch.size(), found->second.scratch.get_desc().get_size()));
  }
  const Kernel& kernel = found->second;
  kernel.levels.set_data_handle(const_cast<uint8_t*>(levels));
  kernel.sums.set_data_handle(sums);
  kernel.scratch.set_data_handle(scratch.data());
  kernel.product.execute(stream, {{DNNL_ARG_SRC, kernel.levels},
                                  {DNNL_ARG_WEIGHTS, state_->weights},
                                  {DNNL_ARG_DST, kernel.sums},
                                  {DNNL_ARG_SCRATCHPAD, kernel.scratch}});
  stream.wait();
}

}  // namespace zouave::nn
