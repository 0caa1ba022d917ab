#pragma once

#include "zouave/link/pipeline.h"
#include "zouave/v1/geolocator.pb.h"

namespace zouave::io {

constexpr int kMaxPostsPerRequest = 100'000;

/// Throws Error if an option is out of range or the request has too many posts.
void check_request(const v1::LocateRequest& request);

/// Throws Error unless it is from 0 to 1.
void check_confidence(float min_confidence);

link::QueryOptions options_of(const v1::LocateRequest& request);

void write_place(kb::PlaceIndex index, const kb::Gazetteer& gazetteer, v1::Place& out);
void write_concept(const link::Concept& hazard, v1::Concept& out);

/// A reading as the API returns it, with at most `candidate_count` candidates for each mention.
v1::Result result_of(const std::string& id, const link::Reading& reading,
                     const kb::Gazetteer& gazetteer, size_t candidate_count);

}  // namespace zouave::io
