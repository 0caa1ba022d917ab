#pragma once

#include "zouave/kb/vector_index.h"
#include "zouave/link/reading.h"

namespace zouave::link {

/// The places that a mention's words can name, exactly or nearly, surest first. A post with very
/// many mentions gets fewer for each, which bounds the scorer's time and memory.
std::vector<Candidate> named_candidates(const Mention& mention, size_t mentions_in_post,
                                        const kb::NameIndex& names, const kb::Gazetteer& gazetteer);

/// Appends the dense search's places that are not candidates yet, and gives all their similarity.
void add_dense_candidates(std::span<const kb::Neighbour> neighbours,
                          std::span<const float> embedding, const kb::VectorIndex& index,
                          std::vector<Candidate>& candidates);

}  // namespace zouave::link
