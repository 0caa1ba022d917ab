#pragma once

#include "zouave/link/pipeline.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::io {

constexpr int kMaxPostsPerRequest = 100'000;

/// Throws Error if an option is out of range or the request has too many posts.
void check_request(const v1::LocateRequest& request);

link::QueryOptions options_of(const v1::LocateRequest& request);

/// A reading as the API returns it, with at most `candidate_count` candidates for each mention.
v1::Result result_of(const std::string& id, const link::Reading& reading,
                     const kb::Gazetteer& gazetteer, size_t candidate_count);

}  // namespace zouave::io
