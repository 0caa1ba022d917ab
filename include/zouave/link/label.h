#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace zouave::link {

/// The order is that of the tag head's outputs. Place labels come first.
enum class Label : uint8_t {
  kGeoloc,
  kTransport,
  kFacility,
  kRisknat,
  kDamages,
  kPerson,
  kOrg,
  kEvent,
  kOther
};

constexpr std::array<std::string_view, 9> kLabelNames{
    "GEOLOC", "TRANSPORT", "FACILITY", "RISKNAT", "DAMAGES", "PERSON", "ORG", "EVENT", "OTHER"};

constexpr std::string_view name_of(Label label) { return kLabelNames[std::to_underlying(label)]; }
constexpr std::optional<Label> label_named(std::string_view name) {
  const auto* found = std::ranges::find(kLabelNames, name);
  return found == kLabelNames.end()
             ? std::nullopt
             : std::optional(static_cast<Label>(found - kLabelNames.begin()));
}
constexpr bool is_place(Label label) { return label <= Label::kFacility; }

/// BIO tags: outside, then the B and I of each label.
constexpr size_t kTagCount = 1 + 2 * kLabelNames.size();
constexpr size_t kOutsideTag = 0;
constexpr size_t begin_tag(Label label) { return 1 + 2 * static_cast<size_t>(label); }
constexpr size_t inside_tag(Label label) { return begin_tag(label) + 1; }

}  // namespace zouave::link
