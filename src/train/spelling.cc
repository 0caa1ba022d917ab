#include "zouave/train/spelling.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "zouave/kb/name_forms.h"

namespace zouave::train {
namespace {

std::string loosened(std::string name, Random& random) {
  if (random.chance(0.5)) absl::StrReplaceAll({{"Sainte-", "Ste-"}, {"Saint-", "St-"}}, &name);
  return random.chance(0.7) ? absl::StrReplaceAll(name, {{"-", " "}}) : name;
}

std::u32string mistyped(std::u32string name, Random& random) {
  if (name.size() < 6) return name;
  const size_t at = 2 + random.below(name.size() - 3);
  switch (random.below(4)) {
    case 0:
      name.erase(at, 1);
      break;
    case 1:
      name.insert(at, 1 + random.below(2), name[at]);
      break;
    case 2:
      std::swap(name[at], name[at - 1]);
      break;
    default:
      name.pop_back();
  }
  return name;
}

}  // namespace

LabelledPost flattened(const LabelledPost& post) {
  return rewritten(post, [](const std::string& piece, GoldMention*) {
    return text::strip_accents(text::to_lower(piece));
  });
}

LabelledPost degraded(const LabelledPost& post, Random& random) {
  const bool lower = random.chance(0.8);
  const bool upper = !lower && random.chance(0.5);
  const bool no_accents = random.chance(0.7);
  const bool loose_names = random.chance(0.5);
  const bool no_commas = random.chance(0.25);
  return rewritten(post, [&](std::string piece, const GoldMention* mention) {
    if (mention != nullptr && loose_names && link::is_place(mention->label))
      piece = loosened(piece, random);
    if (mention == nullptr && no_commas) absl::StrReplaceAll({{", ", " "}, {" : ", " "}}, &piece);
    if (lower) piece = text::to_lower(piece);
    if (upper) piece = text::to_upper(piece);
    return no_accents ? text::strip_accents(piece) : piece;
  });
}

std::string casual_name(const kb::PlaceView& place, Random& random) {
  const std::u32string name = text::decode(place.name);
  const auto forms = kb::name_forms(place);
  const kb::NameForm& form = random.pick(forms);
  const bool is_town = kb::category_of(place.kind) == kb::Category::kCommune;
  if (is_town && form.form == kb::Form::kHead &&
      random.chance(place.population > 3000 ? 0.6 : 0.1)) {
    return text::encode(name.substr(form.span.begin, form.span.size()));
  }
  if (random.chance(0.05)) return text::encode(mistyped(name, random));
  return random.chance(0.1) ? loosened(std::string(place.name), random) : std::string(place.name);
}

}  // namespace zouave::train
