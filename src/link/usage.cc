#include "zouave/link/usage.h"

namespace zouave::link {
namespace {

// FNV-1a, which unlike std::hash is the same in every build.
int64_t hash_of(const Mention& mention, const kb::PlaceView& place) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const std::string_view part :
       std::initializer_list<std::string_view>{mention.key, name_of(mention.label), place.name,
                                               place.kind, place.country, place.department}) {
    for (const char byte : part) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
    hash *= 0x100000001B3;
  }
  return static_cast<int64_t>(hash);
}

}  // namespace

void Usage::count(const Mention& mention, const kb::PlaceView& place, bool is_meant) {
  Uses& uses = uses_[hash_of(mention, place)];
  ++(is_meant ? uses.meant : uses.not_meant);
}

void Usage::prune() {
  std::erase_if(uses_,
                [](const auto& entry) { return entry.second.meant + entry.second.not_meant < 2; });
}

void Usage::recall(Reading& reading, const kb::Gazetteer& gazetteer) const {
  for (Mention& mention : reading.mentions) {
    for (Candidate& candidate : mention.candidates) {
      const auto found = uses_.find(hash_of(mention, gazetteer[candidate.place]));
      candidate.uses = found == uses_.end() ? Uses() : found->second;
    }
  }
}

std::vector<int64_t> Usage::flatten() const {
  std::vector<int64_t> values;
  for (const auto& [hash, uses] : uses_)
    values.insert(values.end(), {hash, uses.meant, uses.not_meant});
  return values;
}

Usage Usage::from_flat(std::span<const int64_t> values) {
  Usage usage;
  for (size_t i = 0; i + 2 < values.size(); i += 3)
    usage.uses_[values[i]] = {values[i + 1], values[i + 2]};
  return usage;
}

}  // namespace zouave::link
