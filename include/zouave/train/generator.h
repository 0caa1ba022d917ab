#pragma once

#include <map>

#include "zouave/kb/gazetteer.h"
#include "zouave/train/corpus.h"
#include "zouave/train/random.h"

namespace zouave::train {

/// Makes labelled posts about a gazetteer's places, from `resources/templates.tsv` and from real
/// posts. The gazetteer must outlive it.
class Generator {
 public:
  explicit Generator(const kb::Gazetteer& gazetteer);

  /// A short post whose first link is `place`.
  [[nodiscard]] LabelledPost about(kb::PlaceIndex place, Random& random) const;

  /// A post with a word that only looks like a place.
  [[nodiscard]] LabelledPost trap(Random& random) const;

  /// A harder one: the word may stand beside the place, or inside another name.
  [[nodiscard]] LabelledPost lure(Random& random) const;

  /// A post from one group of templates.
  [[nodiscard]] LabelledPost write(const std::string& group, std::optional<kb::PlaceIndex> place,
                                   Random& random,
                                   std::optional<kb::PlaceIndex> city = std::nullopt) const;
  /// The post moved to another department, if its places allow that; else the post itself.
  [[nodiscard]] LabelledPost relocated(const LabelledPost& post, Random& random) const;

  /// A commune, the larger ones more often.
  [[nodiscard]] std::optional<kb::PlaceIndex> random_town(Random& random) const;

 private:
  struct Draft;
  [[nodiscard]] kb::PlaceIndex neighbour(kb::PlaceIndex place, Random& random) const;
  void expand(std::string_view pattern, Draft& draft) const;
  void fill(const std::string& slot, Draft& draft) const;

  const kb::Gazetteer& gazetteer_;
  std::map<std::string, std::vector<std::string>> templates_;
  std::map<std::string_view, std::vector<kb::PlaceIndex>> towns_by_parent_;
  std::vector<kb::PlaceIndex> weighted_towns_;
};

}  // namespace zouave::train
