#pragma once

#include <cstdint>
#include <random>

namespace zouave::train {

/// A seeded generator. Each training step has its own stream, so a resumed run repeats exactly.
class Random {
 public:
  Random(uint64_t seed, uint64_t stream) : engine_(seed * 0x9E3779B97F4A7C15 + stream) {}

  size_t below(size_t bound) { return engine_() % bound; }
  bool chance(double probability) {
    return std::generate_canonical<double, 53>(engine_) < probability;
  }
  const auto& pick(const auto& values) { return values[below(values.size())]; }
  void shuffle(auto& values) {
    for (size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace zouave::train
