#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace zouave::nn {

/// What the shapes of the weights do not tell.
struct Config {
  int64_t layers = 4;
  int64_t heads = 12;
  double norm_epsilon = 1e-5;
};

/// The number format of the matrix products. Everything between them is fp32.
enum class Precision : uint8_t {
  kInt8,      ///< oneDNN on the CPU; no gradients.
  kFloat32,   ///< The reference.
  kBFloat16,  ///< For training on CPUs that have it.
  kFloat16,   ///< For CUDA.
};

constexpr const char* name_of(Precision precision) {
  return std::array{"int8", "fp32", "bf16", "fp16"}[std::to_underlying(precision)];
}

enum class Device : uint8_t { kCpu, kCuda };

bool cuda_is_usable();

}  // namespace zouave::nn
