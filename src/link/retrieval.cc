#include "zouave/link/retrieval.h"

#include <algorithm>

namespace zouave::link {

std::vector<Candidate> named_candidates(const Mention& mention, size_t mentions_in_post,
                                        const kb::NameIndex& names,
                                        const kb::Gazetteer& gazetteer) {
  constexpr size_t kMaxExact = 250;  // About as many communes begin with "Saint-Martin".
  constexpr size_t kMinExact = 12;
  constexpr size_t kExactPerPost = 10'000;
  constexpr size_t kMaxApproximate = 8;
  constexpr float kWellKnownProminence = 4;
  const size_t max_exact = std::clamp(kExactPerPost / mentions_in_post, kMinExact, kMaxExact);
  std::vector<Candidate> candidates;
  const auto add = [&](std::span<const kb::NameMatch> matches, size_t limit, kb::Form at_best) {
    for (kb::NameMatch match : matches.first(std::min(matches.size(), limit))) {
      match.form = std::max(match.form, at_best);
      if (std::ranges::count(candidates, match.place, &Candidate::place) == 0)
        candidates.push_back({.place = match.place, .name = match});
    }
  };
  add(names.exact(mention.key), max_exact, kb::Form::kName);

  // "stetienne", "La Roya": the abbreviation or the article is not part of the listed name.
  const auto words = text::split_words(text::decode(mention.text));
  if (mention.key.starts_with("st"))
    add(names.exact("saint" + mention.key.substr(2)), max_exact, kb::Form::kAlias);
  if (words.size() > 1 && kb::is_article(words[0].key)) {
    add(names.exact(mention.key.substr(words[0].key.size())), kMaxApproximate, kb::Form::kTail);
  }

  // "Vaux/Seine"
  if (const size_t slash = mention.text.find('/'); slash != std::string::npos) {
    add(names.exact(text::name_key(std::string(mention.text).replace(slash, 1, " sur "))),
        kMaxApproximate, kb::Form::kAlias);
  }

  // An exact match with a hamlet does not rule out a typo for a city.
  const auto is_well_known = [&](const Candidate& candidate) {
    return gazetteer.prominence(candidate.place) >= kWellKnownProminence;
  };
  if (std::ranges::none_of(candidates, is_well_known)) {
    std::vector<kb::NameMatch> near = names.approximate(mention.key);
    std::ranges::stable_sort(near, {}, [&](const kb::NameMatch& match) {
      return (match.form == kb::Form::kTypo ? 2.0F * static_cast<float>(match.edits) : 3) -
             gazetteer.prominence(match.place);
    });
    add(near, kMaxApproximate, kb::Form::kName);
  }
  return candidates;
}

void add_dense_candidates(std::span<const kb::Neighbour> neighbours,
                          std::span<const float> embedding, const kb::VectorIndex& index,
                          std::vector<Candidate>& candidates) {
  for (size_t rank = 0; rank < neighbours.size(); ++rank) {
    const auto known = std::ranges::find(candidates, neighbours[rank].place, &Candidate::place);
    (known != candidates.end() ? *known : candidates.emplace_back(neighbours[rank].place))
        .dense_rank = rank;
  }
  for (Candidate& candidate : candidates)
    candidate.similarity = index.similarity(embedding, candidate.place);
}

}  // namespace zouave::link
