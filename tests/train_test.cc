#include <ATen/ATen.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/base/files.h"
#include "zouave/train/adamw.h"
#include "zouave/train/generator.h"
#include "zouave/train/lesson.h"
#include "zouave/train/spelling.h"

namespace zouave::testing {
namespace {

std::string text_of(const train::LabelledPost& post, size_t mention) {
  const text::Span span = post.mentions.at(mention).span;
  return text::encode(post.text.substr(span.begin, span.size()));
}

std::string generated_corpus(size_t count) {
  const kb::Gazetteer& gazetteer = small_gazetteer();
  const train::Generator generator(gazetteer);
  train::Random random(7, 0);
  std::string lines;
  for (size_t i = 0; i < count; ++i) {
    const train::LabelledPost post =
        generator.about(static_cast<kb::PlaceIndex>(i % gazetteer.size()), random);
    nlohmann::json mentions = nlohmann::json::array();
    for (const train::GoldMention& mention : post.mentions) {
      mentions.push_back({{"start", mention.span.begin},
                          {"end", mention.span.end},
                          {"label", link::name_of(mention.label)}});
      if (mention.entity) mentions.back()["entity"] = *mention.entity;
    }
    lines +=
        nlohmann::json{{"text", text::encode(post.text)}, {"mentions", mentions}}.dump() + "\n";
  }
  return lines;
}

TEST(Spelling, MovesLabelsWithTheText) {
  const train::LabelledPost post{.text = U"De\u0301ga\u0302ts à Alès !",
                                 .mentions = {{{0, 8}, link::Label::kDamages}, {{11, 15}}}};
  const train::LabelledPost flat = train::flattened(post);
  EXPECT_EQ(text::encode(flat.text), "degats a ales !");
  EXPECT_EQ(text_of(flat, 1), "ales");
}

TEST(Curriculum, ShowsEveryPlaceOnce) {
  constexpr size_t kSteps = 7;
  const kb::Gazetteer& gazetteer = small_gazetteer();
  const kb::NameIndex names(gazetteer);
  const text::Tokenizer tokenizer(read_file(fixture("tiny-camembert/sentencepiece.bpe.model")), {});
  const std::vector<train::LabelledPost> posts{{.text = U"bonjour"}};
  const train::Curriculum curriculum(posts, gazetteer, names, tokenizer, {kSteps}, 1);
  train::Random random(1, 0);
  std::set<std::optional<kb::PlaceIndex>> seen;
  for (size_t step = 0; step < kSteps; ++step) {
    for (const train::LinkExample& example : curriculum.lesson(step, random).tour)
      EXPECT_TRUE(seen.insert(example.place).second);
  }
  EXPECT_EQ(seen.size(), gazetteer.size());
}

TEST(Corpus, NamesABadLine) {
  const TemporaryFolder folder;
  const auto fault = [&](std::string_view line) {
    return error_from([&] { train::read_labelled_posts({folder.with("posts", line)}); });
  };
  EXPECT_THAT(fault(R"({"text":"é","mentions":[{"start":0,"end":2,"label":"ORG"}]})"),
              HasSubstr("posts:1: the mention from 0 to 2"));
  EXPECT_THAT(fault(R"({"text":"a","mentions":[{"start":0,"end":1,"label":"LOC"}]})"),
              HasSubstr("unknown label LOC"));
  EXPECT_THAT(fault(R"({"text":"a","mentions":[{"start":0,"end":1e99,"label":"ORG"}]})"),
              HasSubstr("must be number"));
}

TEST(AdamW, BacksOffAScaledLossUntilItsGradientsFitInFp16) {
  nn::Weights weights{{"w", at::ones({1})}};
  train::AdamW optimizer(weights, [](const std::string&) { return 0.1; });
  optimizer.scale_losses();
  for (int step = 0; step < 4; ++step) {
    (weights["w"].to(at::kHalf).to(at::kFloat).sum() * 100 * optimizer.loss_scale()).backward();
    optimizer.update(1);
  }
  EXPECT_EQ(optimizer.loss_scale(), 512);
  EXPECT_NEAR(weights["w"].item<float>(), 0.9, 1e-4);
}

TEST(Train, FineTunesAModelOnAFewPosts) {
  const TemporaryFolder folder;
  const std::string posts = folder.with("posts", posts_with_a_new_word());
  const auto run = [](const Arguments& command) {
    return Process(zouave_command(command, small_engine_flags())).wait();
  };
  EXPECT_EQ(nlohmann::json::parse(run({"eval", posts}).out)["f1_DAMAGES"], 0);
  const Outcome training =
      run({"train", posts, "--from", shipped_model(), "--steps", "15", "--precision", "fp32",
           "--work", folder / "work", "--output", folder / "model"});
  ASSERT_EQ(training.status, 0) << training.err;
  const auto figures = nlohmann::json::parse(run({"eval", posts, "--model", folder / "model"}).out);
  EXPECT_EQ(figures["f1_DAMAGES"], 1);
  EXPECT_EQ(figures["place_f1"], 1);
}

TEST(Train, LearnsAndResumesToTheSameModelAfterAKill) {
  const TemporaryFolder folder;
  const std::string posts = folder.with("posts", generated_corpus(600));
  const auto command = [&](const std::string& run, const char* seed) {
    return zouave_command({"train",
                           posts,
                           "--base",
                           fixture("tiny-camembert"),
                           "--layers",
                           "2",
                           "--steps",
                           "300",
                           "--finishing-steps",
                           "50",
                           "--checkpoint-steps",
                           "100",
                           "--learning-rate",
                           "0.004",
                           "--precision",
                           "fp32",
                           "--threads",
                           "1",
                           "--seed",
                           seed,
                           "--work",
                           folder / run,
                           "--output",
                           folder / (run + "/model")},
                          small_engine_flags());
  };
  Process whole(command("whole", "1"));
  {
    const Process killed(command("resumed", "1"));
    std::ignore = killed.wait_for_line("Checkpoint after step");
  }
  const Outcome resumed = Process(command("resumed", "1")).wait();
  const Outcome uninterrupted = whole.wait();
  ASSERT_EQ(uninterrupted.status, 0) << uninterrupted.err;
  EXPECT_THAT(resumed.err, HasSubstr("Resuming after step"));
  EXPECT_EQ(read_file(folder / "resumed/model/manifest.json"),
            read_file(folder / "whole/model/manifest.json"));
  EXPECT_THAT(Process(command("resumed", "2")).wait().err, HasSubstr("other data or settings"));
  std::string corrected = read_file(posts);
  corrected.replace(corrected.find("RISKNAT"), 7, "DAMAGES");
  ASSERT_EQ(folder.with("posts", corrected), posts);
  EXPECT_THAT(Process(command("resumed", "1")).wait().err, HasSubstr("other data or settings"));
  ASSERT_EQ(folder.with("posts", generated_corpus(600)), posts);

  const Outcome figures =
      Process(zouave_command({"eval", posts, "--held-out", "--model", folder / "whole/model"},
                             small_engine_flags()))
          .wait();
  EXPECT_GT(nlohmann::json::parse(figures.out)["place_f1"], 0.6);
}

}  // namespace
}  // namespace zouave::testing
