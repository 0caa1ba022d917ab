#include "zouave/feed/report.h"

#include <algorithm>

namespace zouave::feed {

size_t key_of(const kb::Catalog& catalog) { return std::hash<std::string>()(catalog.hash); }

Report Report::moved_to(const kb::Catalog& catalog) const {
  Report moved = *this;
  moved.catalog_key = key_of(catalog);
  moved.pins.clear();
  for (const auto& [place_id, confidence] : pinned_ids) {
    if (const auto place = catalog.gazetteer.find(place_id))
      moved.pins.push_back({*place, confidence});
  }
  return moved;
}

Report Report::of(const v1::Post& post, absl::Time time, const link::Reading& reading,
                  const kb::Catalog& catalog) {
  constexpr size_t kMaxCharacters = 500;
  constexpr size_t kMaxIdCharacters = 200;
  constexpr size_t kMaxPins = 32;
  constexpr size_t kMaxDamages = 8;
  constexpr size_t kMaxDamageBytes = 100;
  Report report{.id = text::encode(text::decode(post.id()).substr(0, kMaxIdCharacters)),
                .text = text::encode(std::u32string_view(reading.text).substr(0, kMaxCharacters)),
                .time = time,
                .catalog_key = key_of(catalog)};
  for (const link::Mention& mention : reading.mentions) {
    if (mention.place && report.pins.size() < kMaxPins &&
        std::ranges::count(report.pins, *mention.place, &Pin::place) == 0)
      report.pins.push_back({*mention.place, mention.candidates[0].probability});
    if (mention.hazard && std::ranges::count(report.hazards, mention.hazard->wikidata_id,
                                             &link::Concept::wikidata_id) == 0)
      report.hazards.push_back(*mention.hazard);
    if (mention.label == link::Label::kDamages && report.damages.size() < kMaxDamages &&
        mention.text.size() <= kMaxDamageBytes)
      report.damages.push_back(text::to_lower(mention.text));
  }
  for (const auto [place, confidence] : report.pins)
    report.pinned_ids.emplace_back(catalog.gazetteer[place].id, confidence);
  return report;
}

}  // namespace zouave::feed
