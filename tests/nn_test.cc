#include <ATen/ATen.h>

#include <sstream>

#include "support/fixtures.h"
#include "zouave/nn/attention.h"
#include "zouave/nn/encoder.h"
#include "zouave/nn/linear.h"
#include "zouave/nn/quantize.h"
#include "zouave/train/base_model.h"

namespace zouave::testing {
namespace {

float relative_error(const at::Tensor& value, const at::Tensor& expected) {
  return ((value - expected).norm() / expected.norm()).item<float>();
}

at::Tensor apply(const nn::Weights& weights, nn::Precision precision, const at::Tensor& rows,
                 nn::Activation activation = nn::Activation::kNone) {
  return nn::make_linear(weights, "layer", {precision}, activation)->apply(rows);
}

nn::Weights random_layer() {
  at::manual_seed(1);
  return {{"layer.weight", at::randn({80, 192}) * 0.1}, {"layer.bias", at::randn({80})}};
}

TEST(Attention, AgreesWithLibtorchForwardAndBackward) {
  at::manual_seed(1);
  const std::vector<int64_t> starts{0, 1, 8, 24, 59};
  const at::Tensor upstream = at::randn({59, 64});
  const at::Tensor ours = (at::randn({59, 192}) * 2).requires_grad_();
  const at::Tensor theirs = ours.detach().clone().requires_grad_();
  const at::Tensor packed = nn::attention(ours, {at::tensor(starts).to(at::kInt)}, 2);
  std::vector<at::Tensor> sequences;
  for (size_t i = 1; i < starts.size(); ++i) {
    const at::Tensor parts =
        theirs.slice(0, starts[i - 1], starts[i]).view({-1, 3, 2, 32}).permute({1, 2, 0, 3});
    sequences.push_back(
        at::scaled_dot_product_attention(parts[0], parts[1], parts[2]).transpose(0, 1).flatten(1));
  }
  const at::Tensor padded = at::cat(sequences);
  packed.backward(upstream);
  padded.backward(upstream);
  EXPECT_LT(relative_error(packed, padded), 1e-5);
  EXPECT_LT(relative_error(ours.grad(), theirs.grad()), 1e-5);
}

TEST(Int8, IsCloseToFloat) {
  const nn::Weights weights = random_layer();
  const at::Tensor rows = at::randn({301, 192});
  for (const auto activation : {nn::Activation::kNone, nn::Activation::kGelu}) {
    EXPECT_LT(relative_error(apply(weights, nn::Precision::kInt8, rows, activation),
                             apply(weights, nn::Precision::kFloat32, rows, activation)),
              0.02);
  }
}

TEST(Int8, DoesNotSaturateOnTheLargestProducts) {
  const nn::Weights weights{{"layer.weight", at::ones({16, 768})}, {"layer.bias", at::zeros({16})}};
  EXPECT_LT(relative_error(apply(weights, nn::Precision::kInt8, at::ones({5, 768})),
                           at::full({5, 16}, 768.0)),
            1e-4);
}

TEST(Int8, GivesARowTheSameBitsInAnyBatch) {
  const nn::Weights weights = random_layer();
  const at::Tensor rows = at::randn({300, 192}) * at::rand({300, 1}) * 50;
  EXPECT_TRUE(apply(weights, nn::Precision::kInt8, rows)
                  .slice(0, 270, 271)
                  .equal(apply(weights, nn::Precision::kInt8, rows.slice(0, 270, 271))));
}

TEST(Int8, CalibrationTamesALoudChannel) {
  nn::Weights weights = random_layer();
  const at::Tensor rows = at::randn({64, 192});
  rows.select(1, 7).mul_(60);
  weights["layer.weight"].select(1, 7).div_(60);
  const at::Tensor expected = apply(weights, nn::Precision::kFloat32, rows);
  const float plain_error = relative_error(apply(weights, nn::Precision::kInt8, rows), expected);
  nn::QuantizedMatrix::from(weights["layer.weight"], rows.abs().amax(0)).write(weights, "layer");
  EXPECT_LT(relative_error(apply(weights, nn::Precision::kInt8, rows), expected), plain_error / 2);
}

TEST(WordTable, KeepsWordPlusPositionThroughFourBits) {
  at::manual_seed(1);
  const at::Tensor words = at::randn({50, 64}) + 10;
  nn::Weights weights{{"words.weight", words}, {"positions.weight", at::zeros({1, 64})}};
  nn::quantize_word_table(weights);
  EXPECT_EQ(weights["words.weight"].nbytes(), 50 * 64 / 2);
  const at::Tensor restored =
      nn::word_rows(weights["words.weight"], weights["words.scales"], at::arange(50)) +
      weights["positions.weight"];
  EXPECT_LT((restored - words).std().item<float>(), 0.1);
}

TEST(Safetensors, RoundTripsAndRefusesDamage) {
  const nn::Weights weights{{"a", at::arange(3, at::kChar)}, {"b", at::rand({2, 3})}};
  std::ostringstream out;
  nn::write_safetensors(weights, out);
  const std::string bytes = out.str();
  for (const auto& [name, tensor] : weights)
    EXPECT_TRUE(nn::read_safetensors(bytes).at(name).equal(tensor));
  EXPECT_THAT(error_from([&] { nn::read_safetensors(bytes.substr(0, bytes.size() - 1)); }),
              HasSubstr("does not fit"));
  EXPECT_THAT(error_from([&] { nn::read_safetensors(bytes.substr(0, 20)); }),
              HasSubstr("cut short"));
}

TEST(SplitBatch, FillsPartsByTokenCount) {
  nn::Batch batch;
  for (const int length : {3, 4, 9, 2}) {
    for (int token = 0; token < length; ++token) batch.add_token(token, 0);
    batch.keep_last();
    batch.end_sequence();
  }
  const auto parts = nn::split_batch(batch, 7);
  ASSERT_EQ(parts.size(), 3);
  EXPECT_THAT(parts[0].positions, ElementsAre(0, 1, 2, 0, 1, 2, 3));
  EXPECT_THAT(parts[0].outputs, ElementsAre(2, 6));
  EXPECT_THAT(parts[1].starts, ElementsAre(0, 9));
  EXPECT_THAT(parts[2].outputs, ElementsAre(1));
}

TEST(Encoder, RefusesSettingsThatContradictItsWeights) {
  const auto model = train::BaseModel::load(fixture("tiny-camembert"), {}, 2);
  const auto fault_with = [&](const nn::Config& config) {
    return error_from([&] { const nn::Encoder encoder(model.weights, config, {}); });
  };
  EXPECT_EQ(fault_with({.layers = 2, .heads = 2}), "no error");
  EXPECT_THAT(fault_with({.layers = 1, .heads = 2}), ::testing::HasSubstr("have more"));
  EXPECT_THAT(fault_with({.layers = 2, .heads = INT64_MAX}),
              ::testing::HasSubstr("multiple of 16"));
  EXPECT_THAT(
      error_from([&] { const text::Tokenizer tokenizer(model.tokenizer, {.unknown = -1}); }),
      ::testing::HasSubstr("special tokens"));
}

}  // namespace
}  // namespace zouave::testing
