// The expected values come from Hugging Face's own code, through scripts/make_references.py.
#include <ATen/ATen.h>

#include "support/fixtures.h"
#include "zouave/base/environment.h"
#include "zouave/base/files.h"
#include "zouave/base/line_reader.h"
#include "zouave/nn/encoder.h"
#include "zouave/train/base_model.h"

namespace zouave::testing {
namespace {

std::vector<std::string> sentences() {
  std::vector<std::string> lines;
  LineReader reader(fixture("sentences.txt"));
  while (const auto line = reader.next()) lines.push_back(line->text);
  return lines;
}

at::Tensor encode_packed(const train::BaseModel& model, nn::Batch& batch) {
  const text::Tokenizer tokenizer(model.tokenizer, model.vocabulary);
  for (const std::string& sentence : sentences()) {
    std::vector<int32_t> ids = tokenizer.ids(sentence);
    ids.insert(ids.begin(), model.vocabulary.begin);
    ids.push_back(model.vocabulary.end);
    for (const int32_t id : ids) {
      batch.add_token(id, link::hint::kNone);
      batch.keep_last();
    }
    batch.end_sequence();
  }
  return nn::Encoder(model.weights, model.config, {}).forward(batch);
}

void expect_parity(const train::BaseModel& model, const std::string& reference_file) {
  const nn::Weights reference = nn::read_safetensors(read_file(fixture(reference_file)));
  nn::Batch batch;
  const at::Tensor states = encode_packed(model, batch);
  ASSERT_EQ(batch.sequence_count() * 2, reference.size());
  for (size_t i = 0; i < batch.sequence_count(); ++i) {
    const auto part = [&](const at::Tensor& all) {
      return all.slice(0, batch.starts[i], batch.starts[i + 1]);
    };
    ASSERT_TRUE(part(at::tensor(batch.ids)).equal(reference.at(std::format("ids.{}", i))))
        << "sentence " << i;
    EXPECT_LT((part(states) - reference.at(std::format("states.{}", i))).abs().max().item<float>(),
              1e-4)
        << "sentence " << i;
  }
}

TEST(Parity, CamembertLayout) {
  expect_parity(train::BaseModel::load(fixture("tiny-camembert"), {}, 2),
                "tiny-camembert.safetensors");
}

TEST(Parity, XlmRobertaWholeAndCut) {
  train::BaseModel model;
  const std::string failure = error_from([&] {
    model = train::BaseModel::load("FacebookAI/xlm-roberta-base", default_cache_folder(), 4);
  });
  if (failure.starts_with("cannot fetch")) GTEST_SKIP() << failure;
  ASSERT_EQ(failure, "no error");
  expect_parity(model, "xlm-roberta-base.safetensors");

  nn::Batch whole;
  nn::Batch cut;
  const at::Tensor before = encode_packed(model, whole);
  std::vector<std::u32string> texts;
  for (const std::string& sentence : sentences()) texts.push_back(text::decode(sentence));
  model.cut_vocabulary(texts, 5000);
  EXPECT_EQ(model.weights.at("words.weight").size(0), 5000);
  // Clean-up leaves the first two sentences as they are, so their pieces were all kept.
  const int64_t rows = whole.starts[2];
  EXPECT_TRUE(
      encode_packed(model, cut).slice(0, 0, rows).allclose(before.slice(0, 0, rows), 0, 1e-4));
}

}  // namespace
}  // namespace zouave::testing
