#include "zouave/train/generator.h"

#include <algorithm>
#include <cmath>

#include "zouave/base/resources.h"
#include "zouave/kb/name_forms.h"
#include "zouave/train/spelling.h"

namespace zouave::train {

using kb::Category;
using kb::PlaceIndex;

namespace {

link::Label label_for(Category category) {
  if (category == Category::kRiver) return link::Label::kTransport;
  return category == Category::kSite || category == Category::kOther ? link::Label::kFacility
                                                                     : link::Label::kGeoloc;
}

bool starts_with_vowel(const std::string& name) {
  return text::name_key(name).find_first_of("aeiouy") == 0;
}

}  // namespace

struct Generator::Draft {
  Random& random;
  std::optional<PlaceIndex> place;
  LabelledPost post;
  std::optional<PlaceIndex> city;

  void append(std::string_view piece) { post.text += text::decode(piece); }

  void append_mention(std::string_view piece, link::Label label,
                      std::optional<std::string_view> entity) {
    const size_t begin = post.text.size();
    append(piece);
    post.mentions.push_back({{begin, post.text.size()}, label, std::optional<std::string>(entity)});
  }

  // "à Le Teil" gives "au Teil", and "de Alès" gives "d'Alès".
  std::string agree_with(std::string_view written) {
    std::string name(written);
    struct Contraction {
      std::u32string_view preposition;
      std::string_view article;
      std::u32string_view joined;
    };
    for (const auto& [preposition, article, joined] : {Contraction{U"à ", "Le ", U"au "},
                                                       {U"à ", "Les ", U"aux "},
                                                       {U" de ", "Le ", U" du "},
                                                       {U" de ", "Les ", U" des "}}) {
      if (!post.text.ends_with(preposition) || !name.starts_with(article)) continue;
      post.text.replace(post.text.size() - preposition.size(), preposition.size(), joined);
      return name.substr(article.size());
    }
    if (starts_with_vowel(name) && (post.text.ends_with(U" de ") || post.text.ends_with(U" la ") ||
                                    post.text.ends_with(U" le "))) {
      post.text.replace(post.text.size() - 2, 2, U"'");
    }
    if (post.text.ends_with(U'#')) {
      std::erase_if(name, [](char c) { return c == ' ' || c == '-' || c == '\''; });
    }
    return name;
  }
};

Generator::Generator(const kb::Gazetteer& gazetteer) : gazetteer_(gazetteer) {
  for (const auto& row : resource_rows("templates.tsv")) {
    for (const std::string& pattern : split(row[1], '|')) templates_[row[0]].push_back(pattern);
  }
  for (PlaceIndex place = 0; place < gazetteer.size(); ++place) {
    if (gazetteer.category(place) != Category::kCommune) continue;
    towns_by_parent_[gazetteer[place].parent_id].push_back(place);
    weighted_towns_.insert(weighted_towns_.end(),
                           1 + static_cast<size_t>(std::sqrt(gazetteer[place].population) / 12),
                           place);
  }
}

std::optional<PlaceIndex> Generator::random_town(Random& random) const {
  return weighted_towns_.empty() ? std::nullopt : std::optional(random.pick(weighted_towns_));
}

PlaceIndex Generator::neighbour(PlaceIndex place, Random& random) const {
  constexpr int kDraws = 12;
  const auto towns = towns_by_parent_.find(gazetteer_[place].parent_id);
  if (towns == towns_by_parent_.end()) return place;
  std::vector<PlaceIndex> drawn(kDraws);
  for (PlaceIndex& town : drawn) town = random.pick(towns->second);
  return std::ranges::min(drawn, {}, [&](PlaceIndex town) {
    return town == place ? 1e9
                         : kb::distance_km(gazetteer_[town], gazetteer_[place]) -
                               8 * gazetteer_.prominence(town);
  });
}

void Generator::fill(const std::string& slot, Draft& draft) const {
  const auto name = [&](PlaceIndex place) {
    draft.append_mention(draft.agree_with(casual_name(gazetteer_[place], draft.random)),
                         label_for(gazetteer_.category(place)), gazetteer_[place].id);
  };
  if (const size_t colon = slot.find(':'); colon != std::string::npos) {
    Draft inner{draft.random, draft.place, {}};
    expand(std::string_view(slot).substr(colon + 1), inner);
    const auto label = link::label_named(slot.substr(0, colon));
    const auto entity =
        label && link::is_place(*label) ? std::optional<std::string>("") : std::nullopt;
    draft.append_mention(text::encode(inner.post.text), label.value_or(link::Label::kGeoloc),
                         entity);
  } else if (templates_.contains(slot)) {
    expand(draft.random.pick(templates_.at(slot)), draft);
  } else if (slot == "namesake") {
    if (const auto town = random_town(draft.random))
      draft.append(draft.agree_with(gazetteer_[*town].name));
  } else if (draft.place) {
    const PlaceIndex place = *draft.place;
    const PlaceIndex parent = gazetteer_.parent(place).value_or(place);
    if (slot == "place") name(place);
    if (slot == "near") name(neighbour(place, draft.random));
    if (slot == "city") name(draft.city.value_or(place));
    if (slot == "parent") name(parent);
    if (slot == "code") draft.append(gazetteer_[place].department);
    if (slot == "numbered")
      draft.append_mention(gazetteer_[place].department, link::Label::kGeoloc,
                           gazetteer_[parent].id);
  }
}

void Generator::expand(std::string_view pattern, Draft& draft) const {
  for (size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    size_t close = open;
    for (int depth = 1; depth > 0;) {
      close = pattern.find_first_of("{}", close + 1);
      depth += pattern.at(close) == '{' ? 1 : -1;
    }
    draft.append(pattern.substr(0, open));
    fill(std::string(pattern.substr(open + 1, close - open - 1)), draft);
    pattern.remove_prefix(close + 1);
  }
  draft.append(pattern);
}

LabelledPost Generator::write(const std::string& group, std::optional<PlaceIndex> place,
                              Random& random, std::optional<PlaceIndex> city) const {
  Draft draft{random, place, {}, city};
  fill(group, draft);
  return std::move(draft.post);
}

LabelledPost Generator::about(PlaceIndex place, Random& random) const {
  const auto parent = gazetteer_.parent(place);
  switch (gazetteer_.category(place)) {
    case Category::kCommune: {
      const bool in_department = parent && gazetteer_.category(*parent) == Category::kDepartment;
      return write(in_department && random.chance(0.3) ? "commune" : "town", place, random);
    }
    case Category::kFormerCommune:
      return write("town", place, random);
    case Category::kCity:
    case Category::kSubdivision:
      return write(parent && random.chance(0.3) ? "abroad" : "town", place, random);
    case Category::kRiver:
      return write("river", place, random);
    case Category::kSite:
    case Category::kOther:
      return write("site", place, random);
    default:
      return write("area", place, random);
  }
}

LabelledPost Generator::trap(Random& random) const {
  return write("trap", random_town(random), random);
}

LabelledPost Generator::lure(Random& random) const {
  return write("lure", random_town(random), random);
}

LabelledPost Generator::relocated(const LabelledPost& post, Random& random) const {
  const auto centre = random_town(random);
  const auto department = centre ? gazetteer_.parent(*centre) : std::nullopt;
  if (!centre || !department) return post;
  std::map<PlaceIndex, PlaceIndex> moves;
  bool has_town = false;
  for (const GoldMention& mention : post.mentions) {
    const auto place = gazetteer_.find(mention.entity.value_or(""));
    if (!place || gazetteer_[*place].id == "Q142") continue;  // France holds every department.
    const Category category = gazetteer_.category(*place);
    if (category != Category::kCommune && category != Category::kDepartment) return post;
    const bool is_town = category == Category::kCommune;
    const PlaceIndex town = is_town && has_town ? neighbour(*centre, random) : *centre;
    moves.emplace(*place, is_town ? town : *department);
    has_town = has_town || is_town;
  }
  if (!has_town) return post;
  return rewritten(post, [&](const std::string& piece, GoldMention* mention) {
    const auto place =
        mention != nullptr ? gazetteer_.find(mention->entity.value_or("")) : std::nullopt;
    if (!place || !moves.contains(*place)) return piece;
    const kb::PlaceView moved = gazetteer_[moves.at(*place)];
    mention->entity = moved.id;
    const std::string name = casual_name(moved, random);
    return piece == text::to_lower(piece) ? text::to_lower(name) : name;
  });
}

}  // namespace zouave::train
