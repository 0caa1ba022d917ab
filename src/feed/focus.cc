#include "zouave/feed/focus.h"

#include <algorithm>
#include <cmath>

#include "zouave/base/error.h"

namespace zouave::feed {
namespace {

bool is_point(double latitude, double longitude) {
  return std::abs(latitude) <= 90 && std::abs(longitude) <= 180;
}

kb::PlaceIndex department_named(const std::string& name, const kb::Catalog& catalog) {
  if (const auto place = catalog.gazetteer.find(name)) return *place;
  const std::string key = text::name_key(name.size() == 1 ? "0" + name : name);
  // Paris is its own department.
  for (const kb::NameMatch& match : catalog.names.exact(key == "75" ? "paris" : key)) {
    if (match.form <= kb::Form::kCode &&
        (catalog.gazetteer.category(match.place) == kb::Category::kDepartment ||
         catalog.gazetteer[match.place].department == "75"))
      return match.place;
  }
  throw Error("the gazetteer has no department \"{:.60}\"", name);
}

kb::Point nearest_in(const v1::Box& box, kb::Point point) {
  const double width = box.east() - box.west() + (box.east() < box.west() ? 360 : 0);
  const double middle = box.west() + width / 2;
  return {
      std::clamp(point.latitude, box.south(), box.north()),
      middle + std::clamp(std::remainder(point.longitude - middle, 360), -width / 2, width / 2)};
}

}  // namespace

Focus::Focus(v1::Focus area, const kb::Catalog& catalog)
    : area_(std::move(area)), gazetteer_(catalog.gazetteer) {
  const v1::Circle& circle = area_.circle();
  const v1::Box& box = area_.box();
  const bool is_circle = circle.has_latitude() && circle.has_longitude() &&
                         is_point(circle.latitude(), circle.longitude()) && circle.radius_km() > 0;
  const bool is_box = is_point(box.south(), box.west()) && is_point(box.north(), box.east()) &&
                      box.south() < box.north();
  if (area_.has_department()) {
    department_ = department_named(area_.department(), catalog);
  } else if (!is_circle && !is_box) {
    throw Error(
        "a focus needs a department, a circle with a radius above 0, or a box whose south is under "
        "its north, in degrees");
  }
}

bool Focus::holds(kb::PlaceIndex place) const {
  const kb::PlaceView entry = gazetteer_[place];
  if (area_.has_department()) {
    const kb::PlaceView department = gazetteer_[department_];
    if (place == department_ || gazetteer_.contains(department_, place) ||
        gazetteer_.contains(place, department_))
      return true;
    if (!entry.department.empty() && !department.department.empty())
      return entry.department == department.department;
    return gazetteer_.category(place) >= kb::Category::kRiver &&
           gazetteer_.distance_km(place, department_) <= department.radius_km + entry.radius_km;
  }
  const double reach_km = kb::is_town(gazetteer_.category(place)) ? 1e-3 : entry.radius_km;
  if (area_.has_box())
    return kb::distance_km(entry, nearest_in(area_.box(), {entry.latitude, entry.longitude})) <=
           reach_km;
  const v1::Circle& circle = area_.circle();
  return kb::distance_km(entry, kb::Point{circle.latitude(), circle.longitude()}) <=
         circle.radius_km() + reach_km;
}

void Focus::filter(link::Reading& reading) const {
  if (!area_.filter()) return;
  for (link::Mention& mention : reading.mentions) {
    if (mention.place && !holds(*mention.place)) mention.place.reset();
    if (mention.within && !holds(*mention.within)) mention.within.reset();
    std::erase_if(mention.candidates,
                  [&](const link::Candidate& candidate) { return !holds(candidate.place); });
  }
}

}  // namespace zouave::feed
