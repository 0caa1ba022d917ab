#pragma once

#include <map>

#include "geonames.h"

namespace zouave::ingest {

/// The INSEE department code of each French territory that has its own ISO country code.
const std::map<std::string, std::string>& overseas_departments();

/// Etalab's current and former communes, with the coordinates of the GeoNames town of the same
/// name. One that GeoNames lacks is put among its neighbours, with a radius that covers them.
std::vector<kb::Place> located_communes(const std::string& communes_json,
                                        const std::vector<Town>& towns);

}  // namespace zouave::ingest
