#pragma once

#include <cstdint>
#include <memory>

namespace zouave::nn {

/// Multiplies unsigned 8-bit rows by one prepacked int8 matrix, with oneDNN. Thread-safe.
class Int8Product {
 public:
  static constexpr int64_t kMaxRows = 384;
  static constexpr int64_t kMaxPadding = 11;

  /// `weights` is row-major [outputs, inputs], and is copied.
  Int8Product(const int8_t* weights, int64_t outputs, int64_t inputs);
  ~Int8Product();

  /// The highest input that cannot saturate this CPU's sums: 255 with VNNI, 127 without.
  static int32_t top_level();

  /// `rows` rounded up to a size for which a kernel is kept. Each size takes 3 MB.
  static int64_t padded_rows(int64_t rows) {
    const int64_t step = rows <= 72 ? 6 : 12;  // oneDNN's tiles have six rows.
    return (rows + step - 1) / step * step;
  }

  /// Writes [rows, outputs] int32 sums. `rows` is padded, and at most kMaxRows.
  void multiply(const uint8_t* levels, int64_t rows, void* sums) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zouave::nn
