#include "zouave/feed/situation.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "bursts.h"
#include "zouave/base/error.h"
#include "zouave/io/messages.h"
#include "zouave/io/times.h"

namespace zouave::feed {
namespace {

using kb::PlaceIndex;
template <typename Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

// The entries of a map with the highest counts first.
auto most_first(const auto& counts, size_t limit, auto count_of) {
  std::vector<const std::ranges::range_value_t<decltype(counts)>*> entries;
  for (const auto& entry : counts) entries.push_back(&entry);
  std::ranges::stable_sort(entries, std::greater(),
                           [&](const auto* entry) { return count_of(entry->second); });
  entries.resize(std::min(entries.size(), limit));
  return entries;
}

struct Tally {
  uint32_t posts = 0;
  uint32_t naming = 0;
  std::map<std::string_view, std::pair<const link::Concept*, uint32_t>> hazards;

  void add(const Report& report) {
    ++posts;
    for (const link::Concept& hazard : report.hazards)
      ++hazards.try_emplace(hazard.wikidata_id, &hazard, 0).first->second.second;
  }

  void write_hazards(Repeated<v1::HazardCount>& out) const {
    for (const auto* entry :
         most_first(hazards, SIZE_MAX, [](const auto& counted) { return counted.second; })) {
      v1::HazardCount& count = *out.Add();
      io::write_concept(*entry->second.first, *count.mutable_hazard());
      count.set_posts(entry->second.second);
    }
  }
};

class Summary {
 public:
  Summary(const v1::SituationRequest& request, const kb::Gazetteer& gazetteer)
      : request_(request),
        gazetteer_(gazetteer),
        since_(request.since().empty() ? absl::InfinitePast() : io::parse_time(request.since())),
        until_(request.until().empty() ? absl::InfiniteFuture() : io::parse_time(request.until())),
        area_(gazetteer.find(request.place_id())) {
    constexpr uint32_t kMaxSamples = 1000;
    if (!request.place_id().empty() && !area_)
      throw Error("the gazetteer has no place with that place_id");
    if (!request.hazard().empty() && kb::wikidata_id(request.hazard()).empty())
      throw Error("hazard must be a Wikidata id, such as Q8068");
    if (request.samples() > kMaxSamples) throw Error("samples must be from 0 to {}", kMaxSamples);
    io::check_confidence(request.min_confidence());
  }

  void write(const Reports& reports, v1::Situation& out) const {
    constexpr size_t kMaxPlaces = 5000;
    std::vector<const Report*> known;
    for (const auto& report : reports) {
      if (report->time < until_) known.push_back(report.get());
    }
    std::ranges::sort(known, {},
                      [](const Report* report) { return std::tie(report->time, report->text); });
    std::vector<const Report*> chosen;
    std::ranges::copy_if(known, std::back_inserter(chosen),
                         [&](const Report* report) { return is_chosen(*report); });
    Tally all;
    for (const Report* report : chosen) all.add(*report);
    out.set_posts(all.posts);
    all.write_hazards(*out.mutable_hazards());
    write_places(chosen, kMaxPlaces, *out.mutable_places());
    write_timeline(chosen, out);
    for (const Report* report : chosen | std::views::reverse | std::views::take(request_.samples()))
      write_sample(*report, *out.add_samples());
    for (const Burst& burst : find_bursts(known, request_.min_confidence(), gazetteer_)) {
      const bool has_hazard =
          request_.hazard().empty() ||
          (burst.hazard != nullptr && burst.hazard->wikidata_id == request_.hazard());
      if (has_hazard && burst.reports.back()->time >= since_) write_burst(burst, *out.add_bursts());
    }
  }

 private:
  [[nodiscard]] bool is_chosen(const Report::Pin& pin) const {
    return pin.confidence >= request_.min_confidence() &&
           (!area_ || pin.place == *area_ || gazetteer_.contains(*area_, pin.place));
  }

  [[nodiscard]] bool is_chosen(const Report& report) const {
    return report.time >= since_ &&
           (request_.hazard().empty() || std::ranges::count(report.hazards, request_.hazard(),
                                                            &link::Concept::wikidata_id) > 0) &&
           (!area_ || std::ranges::any_of(report.pins,
                                          [&](const Report::Pin& pin) { return is_chosen(pin); }));
  }

  static void write_sample(const Report& report, v1::Sample& out) {
    out.set_id(report.id);
    out.set_created_at(io::format_time(report.time));
    out.set_text(report.text);
  }

  void write_places(std::span<const Report* const> reports, size_t limit,
                    Repeated<v1::PlaceCount>& out,
                    const std::set<PlaceIndex>* only = nullptr) const {
    std::map<PlaceIndex, Tally> tallies;
    for (const Report* report : reports) {
      std::set<PlaceIndex> within;
      for (const Report::Pin& pin : report->pins) {
        if (only != nullptr ? !only->contains(pin.place) : !is_chosen(pin)) continue;
        ++tallies[pin.place].naming;
        within.insert(pin.place);
        for (const PlaceIndex ancestor : gazetteer_.ancestors(pin.place)) within.insert(ancestor);
      }
      for (const PlaceIndex place : within) tallies[place].add(*report);
    }
    std::erase_if(tallies, [&](const auto& entry) {
      return entry.second.naming == 0 &&
             (only != nullptr || gazetteer_.category(entry.first) > kb::Category::kDepartment);
    });
    for (const auto* entry : most_first(tallies, limit, [](const Tally& tally) {
           return std::pair(tally.naming, tally.posts);
         })) {
      v1::PlaceCount& count = *out.Add();
      io::write_place(entry->first, gazetteer_, *count.mutable_place());
      count.set_posts(entry->second.naming);
      count.set_posts_within(entry->second.posts);
      entry->second.write_hazards(*count.mutable_hazards());
    }
  }

  void write_timeline(std::span<const Report* const> reports, v1::Situation& out) const {
    constexpr int64_t kMaxSteps = 118;  // The two ends may each add one.
    constexpr int64_t kDaySeconds = 86'400;
    const int64_t span_s =
        reports.empty() ? 0 : absl::ToInt64Seconds(reports.back()->time - reports[0]->time);
    int64_t step_s = request_.step_seconds();
    for (const int64_t round_s : {60L, 300L, 900L, 3600L, 6 * 3600L,
                                  (span_s / kMaxSteps / kDaySeconds + 1) * kDaySeconds}) {
      if (step_s == 0 && span_s <= kMaxSteps * round_s) step_s = round_s;
    }
    out.set_step_seconds(static_cast<uint32_t>(step_s));
    std::map<int64_t, Tally> steps;
    for (const Report* report : reports)
      steps[absl::ToUnixSeconds(report->time) / step_s * step_s].add(*report);
    for (const auto& [start_s, tally] : steps) {
      v1::TimeCount& count = *out.add_timeline();
      count.set_start(io::format_time(absl::FromUnixSeconds(start_s)));
      count.set_posts(tally.posts);
      tally.write_hazards(*count.mutable_hazards());
    }
  }

  void write_burst(const Burst& burst, v1::Burst& out) const {
    if (burst.hazard != nullptr) io::write_concept(*burst.hazard, *out.mutable_hazard());
    out.set_start(io::format_time(burst.reports[0]->time));
    out.set_end(io::format_time(burst.reports.back()->time));
    out.set_posts(static_cast<uint32_t>(burst.reports.size()));
    out.set_baseline_per_hour(std::round(burst.baseline_per_hour * 10) / 10);
    auto& geometry = *out.mutable_footprint()->mutable_fields();
    geometry["type"].set_string_value("Polygon");
    auto& ring = *geometry["coordinates"].mutable_list_value()->add_values()->mutable_list_value();
    for (const kb::Point point : footprint_of(burst.places, gazetteer_)) {
      auto& position = *ring.add_values()->mutable_list_value();
      for (const double degrees : {point.longitude, point.latitude})
        position.add_values()->set_number_value(degrees);
    }
    const std::set<PlaceIndex> places(burst.places.begin(), burst.places.end());
    write_places(burst.reports, 10, *out.mutable_places(), &places);
    std::map<std::string_view, uint32_t> damages;
    for (const Report* report : burst.reports) {
      for (const std::string_view damage :
           std::set<std::string_view>(report->damages.begin(), report->damages.end()))
        ++damages[damage];
    }
    for (const auto* entry : most_first(damages, 20, std::identity())) {
      v1::Damage& damage = *out.add_damages();
      damage.set_text(entry->first);
      damage.set_posts(entry->second);
    }
    for (const Report* report : burst.reports | std::views::take(5))
      write_sample(*report, *out.add_samples());
  }

  const v1::SituationRequest& request_;
  const kb::Gazetteer& gazetteer_;
  absl::Time since_;
  absl::Time until_;
  std::optional<PlaceIndex> area_;
};

}  // namespace

v1::Situation situation_of(const Feed::Snapshot& feed, const v1::SituationRequest& request,
                           const kb::Gazetteer& gazetteer) {
  check_feed_name(request.feed());
  v1::Situation situation;
  situation.set_feed(request.feed());
  situation.set_repeats(static_cast<uint32_t>(feed.repeats));
  Summary(request, gazetteer).write(feed.reports, situation);
  return situation;
}

}  // namespace zouave::feed
