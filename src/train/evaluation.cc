#include "zouave/train/evaluation.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "zouave/base/parallel.h"
#include "zouave/base/progress.h"

namespace zouave::train {
namespace {

constexpr std::array<size_t, 3> kRecallRanks{1, 5, 10};
constexpr double kNearKm = 25;

double share(double part, double whole) {
  return whole > 0 ? std::round(part / whole * 1e4) / 1e4 : 0;
}

struct Counts {
  double wanted = 0;
  double given = 0;
  double right = 0;

  [[nodiscard]] double f1() const { return share(2 * right, wanted + given); }
};

struct Tally {
  const kb::Gazetteer& gazetteer;
  const kb::Gazetteer& reference;
  std::ostream* errors;
  Counts mentions;
  std::map<std::string_view, Counts> by_label;
  Counts places;
  Counts towns;
  double detected = 0;
  std::array<double, kRecallRanks.size()> recalled{};
  std::array<double, 10> overconfidence{};

  void add_mentions(const LabelledPost& post, const link::Reading& reading) {
    for (const GoldMention& gold : post.mentions) {
      const auto is_it = [&](const link::Mention& found) {
        return found.span == gold.span && found.label == gold.label;
      };
      for (Counts* counts : {&mentions, &by_label[link::name_of(gold.label)]}) {
        ++counts->wanted;
        counts->right += std::ranges::any_of(reading.mentions, is_it) ? 1 : 0;
      }
    }
    for (const link::Mention& found : reading.mentions) {
      ++mentions.given;
      ++by_label[link::name_of(found.label)].given;
    }
  }

  void add_places(const LabelledPost& post, const link::Reading& reading) {
    std::vector<GoldMention> missed = post.mentions;
    std::erase_if(missed, [](const GoldMention& gold) { return !gold.is_linked(); });
    places.wanted += static_cast<double>(missed.size());
    for (const link::Mention& found : reading.mentions) {
      const auto is_unscored = [&](const GoldMention& gold) {
        return link::is_place(gold.label) && !gold.entity && gold.span.overlaps(found.span);
      };
      if (!found.place || std::ranges::any_of(post.mentions, is_unscored)) continue;
      const std::string id(gazetteer[*found.place].id);
      const auto match = std::ranges::find_if(missed, [&](const GoldMention& gold) {
        return gold.span.overlaps(found.span) && gold.entity == id;
      });
      const double right = match != missed.end() ? 1 : 0;
      const double confidence = found.candidates[0].probability;
      ++places.given;
      places.right += right;
      overconfidence[std::min<size_t>(static_cast<size_t>(confidence * 10), 9)] +=
          confidence - right;
      if (match != missed.end()) {
        missed.erase(match);
      } else {
        report("wrong ", post, found.span, id);
      }
    }
    for (const GoldMention& gold : missed)
      report("missed", post, gold.span, gold.entity.value_or(""));
  }

  void add_link(text::Span span, const std::string& id, const link::Reading& reading) {
    if (const auto town = reference.find(id); town && kb::is_town(reference.category(*town))) {
      ++towns.wanted;
      const auto is_near = [&](const link::Mention& found) {
        return found.place && found.span.overlaps(span) &&
               kb::distance_km(gazetteer[*found.place], reference[*town]) <= kNearKm;
      };
      towns.right += std::ranges::any_of(reading.mentions, is_near) ? 1 : 0;
    }
    const auto found = std::ranges::find_if(
        reading.mentions, [&](const link::Mention& m) { return m.span.overlaps(span); });
    if (found == reading.mentions.end()) return;
    ++detected;
    const auto& candidates = found->candidates;
    const auto rank = static_cast<size_t>(
        std::ranges::find_if(
            candidates, [&](const link::Candidate& c) { return gazetteer[c.place].id == id; }) -
        candidates.begin());
    for (size_t i = 0; i < kRecallRanks.size(); ++i)
      recalled[i] += rank < std::min(kRecallRanks[i], candidates.size()) ? 1 : 0;
  }

  void report(std::string_view fault, const LabelledPost& post, text::Span span,
              const std::string& id) const {
    if (errors == nullptr) return;
    *errors << std::format("{} {} {} << {}\n", fault,
                           text::encode(post.text.substr(span.begin, span.size())), id,
                           text::encode(post.text));
  }

  [[nodiscard]] Figures figures() const {
    Figures out{{"ner_f1", mentions.f1()}};
    for (const auto& [label, counts] : by_label) {
      if (counts.wanted > 0) out.emplace_back(std::format("f1_{}", label), counts.f1());
    }
    double miscalibration = 0;
    for (const double gap : overconfidence) miscalibration += std::abs(gap);
    out.insert(out.end(), {{"place_precision", share(places.right, places.given)},
                           {"place_recall", share(places.right, places.wanted)},
                           {"place_f1", places.f1()},
                           {"town_within_25km", share(towns.right, towns.wanted)},
                           {"calibration_error", share(miscalibration, places.given)}});
    for (size_t i = 0; i < kRecallRanks.size(); ++i)
      out.emplace_back(std::format("recall_at_{}", kRecallRanks[i]), share(recalled[i], detected));
    return out;
  }
};

}  // namespace

std::vector<link::Reading> read_all(
    const std::vector<LabelledPost>& posts, const link::QueryOptions& options, size_t threads,
    const std::function<std::vector<link::Reading>(std::span<const link::Query>)>& step) {
  constexpr size_t kPostsPerBatch = 32;
  std::vector<link::Reading> readings(posts.size());
  Progress progress("Reading posts", posts.size());
  for_each_slice(posts.size(), kPostsPerBatch, threads, [&](size_t begin, size_t end) {
    std::vector<std::string> texts(end - begin);
    std::vector<link::Query> queries;
    for (size_t i = begin; i < end; ++i)
      queries.push_back({texts[i - begin] = text::encode(posts[i].text), options});
    std::ranges::move(step(queries), readings.begin() + static_cast<ptrdiff_t>(begin));
    progress.advance(end - begin);
  });
  return readings;
}

Figures evaluate(const std::vector<LabelledPost>& posts, const std::vector<link::Reading>& readings,
                 const kb::Gazetteer& gazetteer, const kb::Gazetteer& reference,
                 std::ostream* errors) {
  Tally tally{gazetteer, reference, errors};
  for (size_t i = 0; i < posts.size(); ++i) {
    tally.add_mentions(posts[i], readings[i]);
    tally.add_places(posts[i], readings[i]);
    for (const GoldMention& gold : posts[i].mentions) {
      if (gold.is_linked()) tally.add_link(gold.span, gold.entity.value_or(""), readings[i]);
    }
  }
  return tally.figures();
}

}  // namespace zouave::train
