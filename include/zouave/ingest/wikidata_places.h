#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "zouave/kb/place.h"

namespace zouave::ingest {

struct QueryService {
  std::string url;
  std::function<void(std::chrono::seconds)> wait = [](std::chrono::seconds time) {
    std::this_thread::sleep_for(time);
  };
};

/// French communes, departments, regions and rivers, with the world's countries and large cities.
/// Retries a query that is throttled, fails or is cut short. Throws Error if the service cannot be
/// reached or a query keeps failing, so the result is never partial.
std::vector<kb::Place> fetch_wikidata_places(const QueryService& service);

}  // namespace zouave::ingest
