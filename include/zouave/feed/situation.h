#pragma once

#include "zouave/feed/feeds.h"

namespace zouave::feed {

/// Counts and bursts, from the posts' own times whatever their order of arrival. Throws Error if
/// the request is not valid.
v1::Situation situation_of(const Feed::Snapshot& feed, const v1::SituationRequest& request,
                           const kb::Gazetteer& gazetteer);

}  // namespace zouave::feed
