#include "zouave/train/scorer_training.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "namesake_posts.h"
#include "sample.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"
#include "zouave/train/evaluation.h"
#include "zouave/train/generator.h"
#include "zouave/train/perceptron_fit.h"
#include "zouave/train/spelling.h"

namespace zouave::train {
namespace {

std::vector<Choice> choices_of(
    Sample& sample, const kb::Gazetteer& gazetteer,
    const std::function<std::vector<link::Features>(link::Reading&)>& describe) {
  std::vector<Choice> choices;
  for (size_t i = 0; i < sample.posts.size(); ++i) {
    std::vector<link::Features> features = describe(sample.readings[i]);
    for (size_t m = 0; m < features.size(); ++m) {
      const link::Mention& mention = sample.readings[i].mentions[m];
      const auto id = right_id(sample.posts[i], mention);
      if (!id || mention.candidates.empty()) continue;
      Choice& choice = choices.emplace_back(std::move(features[m]));
      for (size_t c = 0; c < mention.candidates.size(); ++c) {
        if (gazetteer[mention.candidates[c].place].id == *id) choice.answer = c;
      }
    }
  }
  if (choices.empty())
    throw Error("the encoders find no place in the posts; train on more posts or for more steps");
  return choices;
}

auto for_each_mention(auto describe) {
  return [describe](link::Reading& reading) {
    std::vector<link::Features> all;
    for (const link::Mention& mention : reading.mentions) all.push_back(describe(reading, mention));
    return all;
  };
}

std::vector<LabelledPost> varied(const std::vector<LabelledPost>& posts,
                                 const kb::Gazetteer& gazetteer, Random& random) {
  const Generator generator(gazetteer);
  std::vector<LabelledPost> out;
  const auto add = [&](const LabelledPost& post) {
    out.push_back(random.chance(0.2) ? degraded(post, random) : post);
  };
  for (const LabelledPost& post : posts) {
    if (std::ranges::none_of(post.mentions, [](const GoldMention& mention) {
          return link::is_place(mention.label);
        }))
      continue;
    add(post);
    out.back().id = text::encode(post.text);
    const auto town = generator.random_town(random);
    if (town && random.chance(0.3)) add(generator.about(*town, random));
    if (random.chance(0.05))
      add(generator.about(static_cast<kb::PlaceIndex>(random.below(gazetteer.size())), random));
  }
  for (const LabelledPost& post : namesake_posts(generator, gazetteer, posts.size() / 10, random)) {
    add(post);
    out.back().id = kUncountedId;
  }
  return out;
}

void rerank_all(Sample& sample, const link::Pipeline& pipeline, size_t threads) {
  for_each_slice(sample.readings.size(), 1, threads, [&](size_t index, size_t) {
    link::Reading& reading = sample.readings[index];
    std::vector<link::Pipeline::Pairs> requests;
    for (link::Mention& mention : reading.mentions) {
      // The later candidates are nearly never right, and would take most of the time.
      mention.candidates.resize(std::min<size_t>(mention.candidates.size(), 3));
      requests.push_back({&reading, &mention, mention.candidates.size()});
    }
    pipeline.rerank(requests);
  });
}

std::optional<kb::PlaceIndex> answer_of(const link::Mention& mention) {
  const link::Candidate& best = mention.candidates[0];
  return best.probability >= link::kDefaultMinConfidence ? std::optional(best.place) : std::nullopt;
}

// For each reranked mention, whether the plausible candidates' pair scores change its answer.
std::vector<Choice> changes_by_reranking(const Sample& sample, const link::Scorer& scorer) {
  std::vector<Choice> changes;
  for (const link::Reading& read : sample.readings) {
    link::Reading reading = read;
    for (link::Mention& mention : reading.mentions) {
      if (mention.candidates.empty()) continue;
      std::map<kb::PlaceIndex, std::optional<float>> scores;
      for (link::Candidate& candidate : mention.candidates)
        scores[candidate.place] = std::exchange(candidate.pair_score, std::nullopt);
      scorer.calibrate(reading, mention);
      const auto before = answer_of(mention);
      Choice& choice = changes.emplace_back(link::Features{link::gate_features(mention)});
      for (link::Candidate& candidate :
           std::span(mention.candidates).first(link::plausible_count(mention)))
        candidate.pair_score = scores[candidate.place];
      scorer.calibrate(reading, mention);
      if (answer_of(mention) != before) choice.answer = 0;
    }
  }
  return changes;
}

}  // namespace

link::Scorer train_scorer(const std::vector<LabelledPost>& posts, const link::Pipeline& pipeline,
                          uint64_t seed, size_t threads) {
  Random random(seed, 0);
  Sample taught;
  Sample held_out;
  for (const LabelledPost& post : posts)
    (is_held_out(post) ? held_out : taught).posts.push_back(post);
  taught.posts = varied(taught.posts, pipeline.gazetteer(), random);
  for (Sample* sample : {&taught, &held_out}) {
    sample->readings = read_all(sample->posts, {}, threads,
                                [&](auto queries) { return pipeline.retrieve(queries); });
  }
  drop_tagging_errors(taught);
  link::Scorer scorer{.usage = learn_usage(taught, pipeline.gazetteer())};
  const kb::Gazetteer gazetteer = vary_gazetteer(taught, pipeline.gazetteer(), random);

  spdlog::info("Fitting the scorer on {} posts, and calibrating it on {}", taught.posts.size(),
               held_out.posts.size());
  const FitOptions deep{.members = 5,
                        .hidden_units = 24,
                        .steps = std::clamp<size_t>(taught.posts.size() / 5, 200, 3500),
                        .rate = 1e-2,
                        .seed = seed};
  const auto local =
      for_each_mention([&](const link::Reading& reading, const link::Mention& mention) {
        return link::local_features(reading, mention, gazetteer);
      });
  scorer.alone = fit_perceptron(choices_of(taught, gazetteer, local), deep);
  const auto in_context = [&](link::Reading& reading) {
    std::vector<link::Features> features = scorer.score_alone(reading, gazetteer);
    for (size_t m = 0; m < features.size(); ++m)
      link::add_context_features(reading, m, gazetteer, features[m]);
    return features;
  };
  scorer.in_context = fit_perceptron(choices_of(taught, gazetteer, in_context), deep);

  const FitOptions linear{.steps = 1000, .rate = 5e-2, .seed = seed};
  const auto confidence = for_each_mention(link::confidence_features);
  for (link::Reading& reading : held_out.readings) scorer.score_in_context(reading, gazetteer);
  scorer.calibrated = fit_perceptron(choices_of(held_out, gazetteer, confidence), linear);
  rerank_all(held_out, pipeline, threads);
  scorer.reranked = fit_perceptron(choices_of(held_out, gazetteer, confidence), linear);
  scorer.gate = fit_perceptron(changes_by_reranking(held_out, scorer), linear);
  return scorer;
}

}  // namespace zouave::train
