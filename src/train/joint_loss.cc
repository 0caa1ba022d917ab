#include "zouave/train/joint_loss.h"

#include <ATen/ATen.h>

#include <algorithm>

#include "zouave/link/encoders.h"

namespace zouave::train {
namespace {

using kb::PlaceIndex;

constexpr size_t kLinksPerStep = 12;
constexpr size_t kWrongPlacesPerStep = 10;
constexpr size_t kRerankedPerStep = 5;
constexpr int64_t kPairsPerMention = 3;
constexpr int64_t kRetrieved = 10;

// oneDNN compiles a kernel for each number of rows; a filler sequence keeps those numbers few.
at::Tensor encode(const nn::Network& network, nn::Batch batch) {
  constexpr size_t kRowMultiple = 32;
  const int64_t wanted = std::ssize(batch.outputs);
  while (batch.outputs.size() % kRowMultiple != 0) batch.outputs.push_back(0);
  if (batch.ids.size() % kRowMultiple != 0) {
    while (batch.ids.size() % kRowMultiple != 0) batch.add_token(0, link::hint::kNone);
    batch.end_sequence();
  }
  return network.encode(batch).narrow(0, 0, wanted);
}

int64_t position_in(std::vector<PlaceIndex>& places, PlaceIndex place) {
  const int64_t position = std::ranges::find(places, place) - places.begin();
  if (position == std::ssize(places)) places.push_back(place);
  return position;
}

std::vector<nn::Rows> rows_of(const std::vector<LinkExample>& examples) {
  std::vector<nn::Rows> rows;
  for (const LinkExample& example : examples) {
    rows.push_back({example.first_row + static_cast<int64_t>(example.tokens.begin),
                    example.first_row + static_cast<int64_t>(example.tokens.end)});
  }
  return rows;
}

// Judged from the mention's words alone. Picking the retriever's mistakes instead would teach the
// cross-encoder that the likelier place is always wrong.
bool is_hard(const LinkExample& example, const kb::NameIndex& names) {
  return std::ranges::count_if(names.exact(example.key), [](const kb::NameMatch& match) {
           return match.form <= kb::Form::kAlias;
         }) != 1;
}

// For each example, wrong places that are hard to tell from the right one, hardest first.
std::vector<std::vector<PlaceIndex>> wrong_places(const JointLoss& loss,
                                                  const std::vector<LinkExample>& examples,
                                                  const at::Tensor& vectors, Random& random) {
  at::Tensor retrieved;
  if (loss.place_vectors.defined()) {
    const int64_t count = std::min(kRetrieved, loss.place_vectors.size(0));
    retrieved = std::get<1>(at::linear(vectors.detach().cpu(), loss.place_vectors).topk(count));
  }
  std::vector<std::vector<PlaceIndex>> wrong(examples.size());
  for (size_t i = 0; i < examples.size(); ++i) {
    const auto namesakes = loss.names.exact(examples[i].key);
    if (namesakes.size() > 1 && random.chance(0.5))
      position_in(wrong[i], namesakes[random.below(std::min<size_t>(namesakes.size(), 4))].place);
    if (retrieved.defined()) {
      const auto row = retrieved.accessor<int64_t, 2>()[static_cast<int64_t>(i)];
      for (int64_t rank = 0; rank < row.size(0); ++rank)
        position_in(wrong[i], static_cast<PlaceIndex>(row[rank]));
    } else {
      for (int draw = 0; draw < 2; ++draw)
        position_in(wrong[i], random.pick(loss.names.neighbours(examples[i].key, 6)).place);
    }
    std::erase(wrong[i], examples[i].place);
  }
  return wrong;
}

// Adds kPairsPerMention pairs, and returns the right column: 0 for "none", 1 for the first pair.
int64_t add_pairs(const link::Inputs& inputs, const Lesson& lesson, const LinkExample& example,
                  const std::vector<PlaceIndex>& wrong, Random& random, nn::Batch& batch) {
  std::vector<PlaceIndex> places;
  const bool has_answer = example.place && !random.chance(0.05);
  if (has_answer) places.push_back(*example.place);
  places.push_back(wrong[0]);
  while (std::ssize(places) < kPairsPerMention)
    places.push_back(wrong[1 + random.below(1 + random.below(wrong.size() - 1))]);
  for (const PlaceIndex place : places)
    inputs.add_pair(lesson.posts[example.post], example.tokens, place, batch);
  return has_answer ? 1 : 0;
}

}  // namespace

Losses JointLoss::operator()(Lesson lesson, Random& random) const {
  const at::Tensor states = encode(network, lesson.batch);
  const auto tensor = [&](const auto& values) { return at::tensor(values).to(states.device()); };
  const at::Tensor tag_weights = tensor(lesson.tag_weights);
  const at::Tensor tag_losses = at::cross_entropy_loss(
      network.tag_logits(states), tensor(lesson.tags), {}, at::Reduction::None);
  const at::Tensor zero = at::zeros({}, states.options());
  Losses losses{(tag_losses * tag_weights).sum() / tag_weights.sum(), zero, zero};

  // The real mentions come first: they get the wrong candidates and the cross-encoder's time.
  std::vector<LinkExample> examples = std::move(lesson.links);
  random.shuffle(examples);
  std::erase_if(examples,
                [&](const LinkExample& example) { return !example.place && random.chance(0.6); });
  if (lesson.is_finishing) {
    std::ranges::stable_partition(
        examples, [&](const LinkExample& example) { return is_hard(example, names); });
  }
  examples.resize(std::min(examples.size(), kLinksPerStep));
  examples.insert(examples.end(), lesson.tour.begin(), lesson.tour.end());
  std::vector<int64_t> linked;
  std::vector<int64_t> answers;
  std::vector<PlaceIndex> places;
  for (int64_t i = 0; i < std::ssize(examples); ++i) {
    if (const auto place = examples[i].place) {
      linked.push_back(i);
      answers.push_back(position_in(places, *place));
    }
  }
  if (linked.empty()) return losses;
  const at::Tensor mentions = network.mention_vectors(states, rows_of(examples));
  const auto wrong = wrong_places(*this, examples, mentions, random);
  for (size_t i = 0; i < std::min(kWrongPlacesPerStep, linked.size()); ++i) {
    const auto& choices = wrong[i % 3 == 2 ? linked[linked.size() - i] : linked[i]];
    if (!choices.empty()) position_in(places, choices[0]);
  }

  nn::Batch batch;
  std::vector<nn::Rows> entity_rows;
  for (const PlaceIndex place : places) {
    const int64_t first = std::ssize(batch.outputs);
    entity_rows.push_back({first, first + inputs.add_entity(place, batch)});
  }
  std::vector<int64_t> pair_answers;
  const size_t reranked = lesson.is_finishing ? kLinksPerStep : kRerankedPerStep;
  for (size_t i = 0; place_vectors.defined() && i < std::min(reranked, examples.size()); ++i) {
    if (wrong[i].size() > 1)
      pair_answers.push_back(add_pairs(inputs, lesson, examples[i], wrong[i], random, batch));
  }

  const at::Tensor place_states = encode(network, batch);
  const at::Tensor similarities = at::linear(mentions.index_select(0, tensor(linked)),
                                             network.entity_vectors(place_states, entity_rows));
  losses.retrieval =
      at::cross_entropy_loss(similarities * link::kInverseTemperature, tensor(answers));
  if (!pair_answers.empty()) {
    const at::Tensor scores = network.pair_scores(place_states.slice(0, entity_rows.back().end))
                                  .view({-1, kPairsPerMention});
    losses.reranking =
        at::cross_entropy_loss(at::constant_pad_nd(scores, {1, 0}), tensor(pair_answers));
  }
  return losses;
}

}  // namespace zouave::train
