#include "zouave/nn/weights.h"

#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "zouave/base/error.h"
#include "zouave/base/json.h"

namespace zouave::nn {
namespace {

struct Type {
  std::string_view name;
  at::ScalarType type;
};
constexpr std::array<Type, 6> kTypes{{{"F32", at::kFloat},
                                      {"F16", at::kHalf},
                                      {"BF16", at::kBFloat16},
                                      {"I64", at::kLong},
                                      {"I8", at::kChar},
                                      {"U8", at::kByte}}};

at::Tensor view_tensor(const std::string& name, const nlohmann::json& entry,
                       std::string_view data) {
  const auto* type = std::ranges::find(kTypes, entry.at("dtype").get<std::string>(), &Type::name);
  if (type == kTypes.end()) throw Error("tensor {} has an unsupported type", name);
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
  size_t size_bytes = c10::elementSize(type->type);
  bool overflows = false;
  for (const int64_t extent : shape)
    overflows |= __builtin_mul_overflow(size_bytes, extent, &size_bytes);
  if (overflows || begin > end || end > data.size() || end - begin != size_bytes) {
    throw Error("tensor {} does not fit in the safetensors file", name);
  }
  return at::from_blob(const_cast<char*>(data.data() + begin), shape, type->type);
}

}  // namespace

at::Tensor tensor_named(const Weights& weights, const std::string& name) {
  const auto found = weights.find(name);
  if (found == weights.end()) throw Error("the weights lack the tensor {}", name);
  return found->second;
}

Weights view_safetensors(std::string_view bytes) {
  uint64_t header_bytes = 0;
  if (bytes.size() < sizeof header_bytes) throw Error("the safetensors file is cut short");
  std::memcpy(&header_bytes, bytes.data(), sizeof header_bytes);
  bytes.remove_prefix(sizeof header_bytes);
  if (header_bytes > bytes.size()) throw Error("the safetensors file is cut short");
  try {
    const auto header = parse_json(bytes.substr(0, header_bytes));
    Weights weights;
    for (const auto& [name, entry] : header.items()) {
      if (name != "__metadata__")
        weights[name] = view_tensor(name, entry, bytes.substr(header_bytes));
    }
    return weights;
  } catch (const nlohmann::json::exception& failure) {
    throw Error("the safetensors header is damaged: {}", failure.what());
  } catch (const c10::Error& failure) {
    throw Error("the safetensors header is damaged: {}", failure.what_without_backtrace());
  }
}

Weights read_safetensors(std::string_view bytes) {
  Weights weights = view_safetensors(bytes);
  for (auto& [name, tensor] : weights) tensor = tensor.clone();
  return weights;
}

std::vector<float> values_of(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.cpu().contiguous();
  return {plain.const_data_ptr<float>(), plain.const_data_ptr<float>() + plain.numel()};
}

void write_safetensors(const Weights& weights, std::ostream& out) {
  // Widest types first, so that every tensor is aligned without gaps.
  std::vector<std::pair<std::string, at::Tensor>> tensors(weights.begin(), weights.end());
  std::ranges::stable_sort(tensors, std::greater(),
                           [](const auto& t) { return t.second.itemsize(); });
  nlohmann::json entries = nlohmann::json::object();
  size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    entries[name] = {{"dtype", std::ranges::find(kTypes, tensor.scalar_type(), &Type::type)->name},
                     {"shape", tensor.sizes().vec()},
                     {"data_offsets", {offset, offset + tensor.nbytes()}}};
    offset += tensor.nbytes();
  }
  std::string header = entries.dump();
  header.resize((header.size() + 7) / 8 * 8, ' ');
  const uint64_t header_bytes = header.size();
  out.write(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes) << header;
  for (const auto& [name, tensor] : tensors) {
    const at::Tensor plain = tensor.detach().cpu().contiguous();
    out.write(static_cast<const char*>(plain.const_data_ptr()),
              static_cast<std::streamsize>(plain.nbytes()));
  }
}

}  // namespace zouave::nn
