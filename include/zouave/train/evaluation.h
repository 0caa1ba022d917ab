#pragma once

#include <functional>
#include <ostream>

#include "zouave/link/pipeline.h"
#include "zouave/train/corpus.h"

namespace zouave::train {

/// Named figures, in the order of their report.
using Figures = std::vector<std::pair<std::string, double>>;

/// Runs `step` over the posts' texts in small batches on `threads` cores, and shows progress.
std::vector<link::Reading> read_all(
    const std::vector<LabelledPost>& posts, const link::QueryOptions& options, size_t threads,
    const std::function<std::vector<link::Reading>(std::span<const link::Query>)>& step);

/// Compares readings with the labels, whose ids are those of `reference`. Lists wrong and missed
/// places on `errors` unless it is null.
Figures evaluate(const std::vector<LabelledPost>& posts, const std::vector<link::Reading>& readings,
                 const kb::Gazetteer& gazetteer, const kb::Gazetteer& reference,
                 std::ostream* errors);

/// The figures for each stage of linking, as if its first candidate were always the answer.
std::vector<std::pair<std::string, Figures>> evaluate_stages(const std::vector<LabelledPost>& posts,
                                                             const link::Pipeline& pipeline,
                                                             size_t threads);

}  // namespace zouave::train
