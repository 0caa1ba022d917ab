#pragma once

#include <cstdint>
#include <cstring>
#include <numbers>

namespace zouave::nn {

/// e to the power `x`, for x <= 0, within 2e-7. Unlike std::exp, it vectorises.
inline float exp_negative(float x) {
  constexpr float kRounder = 12582912.0F;  // Adding 1.5 * 2^23 drops the fraction.
  x = x < -80.0F ? -80.0F : x;
  const float whole = (x * std::numbers::log2e_v<float> + kRounder) - kRounder;
  // NOLINTNEXTLINE(modernize-use-std-numbers): ln 2 in two parts, of which the first is exact.
  const float r = x - whole * 0.693359375F + whole * 2.12194440e-4F;
  const float series =
      1 +
      r * (1 + r * (1 / 2.0F + r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r / 720.0F)))));
  return series * __builtin_bit_cast(float, (static_cast<int32_t>(whole) + 127) << 23);
}

}  // namespace zouave::nn
