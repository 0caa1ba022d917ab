#pragma once

#include <array>
#include <string>

namespace zouave::server {

/// An RPC over HTTP. A POST has its request as the body, and the others as query parameters.
struct Route {
  const char* rpc;
  const char* verb;
  const char* path;
  const char* summary;
};

constexpr std::array<Route, 7> kRoutes{{
    {"Locate", "post", "/v1/locate", "Finds the places in posts"},
    {"Info", "get", "/v1/info", "Describes the model and the gazetteer"},
    {"Reload", "post", "/v1/reload", "Loads the model and the gazetteer again"},
    {"GetSituation", "get", "/v1/situation", "Counts and bursts of a feed"},
    {"WatchSituation", "get", "/v1/watch",
     "The situation, then each change, as server-sent events"},
    {"ListFeeds", "get", "/v1/feeds", "Lists the feeds"},
    {"DeleteFeed", "delete", "/v1/feeds", "Forgets a feed"},
}};

/// The routes in OpenAPI 3, from the messages' own descriptors.
std::string openapi_description();

}  // namespace zouave::server
