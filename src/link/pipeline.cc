#include "zouave/link/pipeline.h"

#include <algorithm>

#include "zouave/base/error.h"
#include "zouave/link/hazards.h"
#include "zouave/link/place_index.h"
#include "zouave/link/retrieval.h"
#include "zouave/link/tagging.h"
#include "zouave/link/towns.h"
#include "zouave/nn/network.h"

namespace zouave::link {
namespace {

// How many of a scored mention's candidates the cross-encoder should read.
size_t pairs_wanted(const Mention& mention, Rerank rerank, const Scorer& scorer) {
  // A lower bar costs throughput, and gains no F1.
  constexpr float kMinChangeProbability = 1.0F / 6;
  if (rerank == Rerank::kNever || mention.candidates.empty()) return 0;
  if (rerank == Rerank::kAlways) return mention.candidates.size();
  return scorer.change_probability(mention) >= kMinChangeProbability ? plausible_count(mention) : 0;
}

// "Bravo Beauvais !" may be a club or a town. Where the tagger hesitates, the scorer decides.
bool may_be_place(const Mention& mention) {
  constexpr float kMinPlaceProbability = 0.05F;
  return is_place(mention.label) || mention.place_probability() >= kMinPlaceProbability;
}

void pin(Mention& mention) {
  mention.place = mention.candidates[0].place;
  mention.hazard.reset();
  const auto& probabilities = mention.place_probabilities;
  if (!is_place(mention.label))
    mention.label =
        static_cast<Label>(std::ranges::max_element(probabilities) - probabilities.begin());
}

void rank_by_encoders(Mention& mention) {
  std::vector<float> logits;
  for (const Candidate& candidate : mention.candidates) {
    const float dense_logit = kInverseTemperature * candidate.similarity;
    logits.push_back(
        candidate.pair_score.value_or(mention.candidates[0].pair_score ? -INFINITY : dense_logit));
  }
  rank_by_logits(logits, mention.candidates);
}

}  // namespace

Pipeline::Pipeline(const Bundle& bundle, kb::Catalog catalog, const PipelineOptions& options)
    : catalog_(std::move(catalog)),
      tokenizer_(bundle.file(Bundle::kTokenizerFile), bundle.vocabulary),
      inputs_(tokenizer_, gazetteer()),
      network_(std::make_unique<nn::Network>(
          nn::read_safetensors(bundle.file(Bundle::kEncoderFile)), bundle.config,
          nn::Runtime{.precision = options.precision,
                      .device = options.device,
                      .records_graphs = options.precision == nn::Precision::kFloat16})),
      index_(cached_place_index(*network_, bundle.encoder_hash, inputs_, catalog_, options)) {
  if (options.device == nn::Device::kCuda) index_.move_to_gpu();
  if (bundle.files.contains(Bundle::kScorerFile))
    scorer_ = Scorer::parse(bundle.file(Bundle::kScorerFile));
}

Pipeline::~Pipeline() = default;

const Scorer& Pipeline::scorer() const {
  if (!scorer_) throw Error("the model lacks {}; its training did not finish", Bundle::kScorerFile);
  return *scorer_;
}

Reading Pipeline::read(std::string_view text) const {
  try {
    if (text.size() > kMaxPostBytes)
      throw Error("the text has {} bytes; the limit is {}", text.size(), kMaxPostBytes);
    Reading reading{.text = text::decode(text)};
    if (std::ranges::all_of(reading.text, text::is_space)) throw Error("the text is empty");
    reading.passage = tokenizer_.read(reading.text);
    return reading;
  } catch (const Error& fault) {
    return {.error = fault.what()};
  }
}

std::vector<Reading> Pipeline::retrieve(std::span<const Query> queries,
                                        const StageObserver& on_stage_end) const {
  std::vector<Reading> readings;
  readings.reserve(queries.size());
  std::vector<std::vector<kb::NameRun>> known_names;
  nn::Batch batch;
  for (const Query& query : queries) {
    const text::Passage& passage = readings.emplace_back(read(query.text)).passage;
    known_names.push_back(query.options.name_lookup ? catalog_.names.scan(passage.words)
                                                    : std::vector<kb::NameRun>());
    inputs_.add_post(passage, name_hints(passage, known_names.back(), gazetteer()), batch);
  }
  on_stage_end("tokenize");
  const PostStates states(*network_, batch);
  on_stage_end("encode");

  std::vector<Mention*> places;
  std::vector<text::Span> place_rows;
  size_t first_row = 0;
  for (size_t i = 0; i < readings.size(); ++i) {
    Reading& reading = readings[i];
    const auto scores = states.tag_scores().subspan(first_row * kTagCount,
                                                    reading.passage.tokens.size() * kTagCount);
    reading.mentions = decode_mentions(reading.text, reading.passage, scores, known_names[i]);
    for (Mention& mention : reading.mentions) {
      if (!may_be_place(mention)) continue;
      if (queries[i].options.name_lookup)
        mention.candidates =
            named_candidates(mention, reading.mentions.size(), catalog_.names, gazetteer());
      places.push_back(&mention);
      place_rows.push_back({first_row + mention.tokens.begin, first_row + mention.tokens.end});
    }
    first_row += reading.passage.tokens.size();
  }

  const std::vector<float> embeddings = states.embed(place_rows);
  const auto neighbours = index_.search(embeddings, kTopCandidates);
  for (size_t i = 0; i < places.size(); ++i) {
    add_dense_candidates(neighbours[i], std::span(embeddings).subspan(i * index_.width()), index_,
                         places[i]->candidates);
  }
  on_stage_end("retrieve");
  return readings;
}

void Pipeline::rerank(std::span<const Pairs> requests) const {
  nn::Batch batch;
  std::vector<Candidate*> candidates;
  for (const auto& [reading, mention, count] : requests) {
    for (Candidate& candidate : std::span(mention->candidates).first(count)) {
      inputs_.add_pair(reading->passage, mention->tokens, candidate.place, batch);
      candidates.push_back(&candidate);
    }
  }
  const std::vector<float> scores = score_pairs(*network_, batch);
  for (size_t i = 0; i < scores.size(); ++i) candidates[i]->pair_score = scores[i];
}

std::vector<Reading> Pipeline::score(std::span<const Query> queries,
                                     const StageObserver& on_stage_end) const {
  std::vector<Reading> readings = retrieve(queries, on_stage_end);
  const auto for_each_mention = [&](auto visit) {
    for (size_t i = 0; i < readings.size(); ++i) {
      for (Mention& mention : readings[i].mentions) visit(readings[i], mention, queries[i].options);
    }
  };
  const auto rank = [&](const Reading& reading, Mention& mention, const QueryOptions& options) {
    options.name_lookup ? scorer().calibrate(reading, mention) : rank_by_encoders(mention);
  };

  for (size_t i = 0; i < readings.size(); ++i) {
    if (queries[i].options.name_lookup) scorer().score_in_context(readings[i], gazetteer());
  }
  std::vector<Pairs> requests;
  for_each_mention([&](const Reading& reading, Mention& mention, const QueryOptions& options) {
    rank(reading, mention, options);
    requests.push_back({&reading, &mention, pairs_wanted(mention, options.rerank, scorer())});
  });
  on_stage_end("score");
  rerank(requests);
  for_each_mention([&](const Reading& reading, Mention& mention, const QueryOptions& options) {
    if (!mention.candidates.empty() && mention.candidates[0].pair_score)
      rank(reading, mention, options);
    if (mention.label == Label::kRisknat) mention.hazard = hazard_named(mention.text);
  });
  on_stage_end("rerank");
  return readings;
}

void Pipeline::decide(Reading& reading, const QueryOptions& options) const {
  for (Mention& mention : reading.mentions) {
    const bool may_pin =
        !mention.candidates.empty() && (options.name_lookup || is_place(mention.label));
    if (may_pin && mention.candidates[0].probability >= options.min_confidence) pin(mention);
  }
  if (options.name_lookup) settle_local_places(reading, catalog_, options.min_confidence);
}

std::vector<Reading> Pipeline::locate(std::span<const Query> queries) const {
  std::vector<Reading> readings = score(queries);
  for (size_t i = 0; i < readings.size(); ++i) decide(readings[i], queries[i].options);
  return readings;
}

}  // namespace zouave::link
