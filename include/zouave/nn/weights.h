#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <ostream>
#include <string>
#include <string_view>

namespace zouave::nn {

using Weights = std::map<std::string, at::Tensor>;

/// Throws Error if there is no such tensor.
at::Tensor tensor_named(const Weights& weights, const std::string& name);

/// Parses a safetensors file. The tensors are views of `bytes`, which must outlive them.
/// Throws Error if the file is malformed.
Weights view_safetensors(std::string_view bytes);

/// The same, with tensors that own their memory.
Weights read_safetensors(std::string_view bytes);

/// A copy of an fp32 tensor's values.
std::vector<float> values_of(const at::Tensor& tensor);

void write_safetensors(const Weights& weights, std::ostream& out);

}  // namespace zouave::nn
