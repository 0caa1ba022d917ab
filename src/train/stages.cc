#include <algorithm>

#include "zouave/train/evaluation.h"

namespace zouave::train {
namespace {

using link::Candidate;
using Candidates = std::vector<Candidate>;

void keep_dense(Candidates& candidates) {
  std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.dense_rank; });
  std::ranges::sort(candidates, {}, &Candidate::dense_rank);
}

void keep_named(Candidates& candidates) {
  std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.name; });
}

void put_named_first_by_similarity(Candidates& candidates) {
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return std::pair(!candidate.name || candidate.name->form > kb::Form::kHead,
                     -candidate.similarity);
  });
}

struct Stage {
  const char* name;
  void (*select)(Candidates&);
  bool reranks;
};

std::vector<link::Reading> run(const Stage& stage, const link::Pipeline& pipeline,
                               std::span<const link::Query> queries) {
  std::vector<link::Reading> readings = pipeline.retrieve(queries);
  std::vector<link::Pipeline::Pairs> all;
  for (link::Reading& reading : readings) {
    for (link::Mention& mention : reading.mentions) {
      if (!link::is_place(mention.label)) mention.candidates.clear();
      stage.select(mention.candidates);
      mention.candidates.resize(std::min(mention.candidates.size(), link::kTopCandidates));
      if (!mention.candidates.empty())
        all.push_back({&reading, &mention, mention.candidates.size()});
    }
  }
  if (stage.reranks) pipeline.rerank(all);
  for (const auto& pairs : all) {
    std::ranges::stable_sort(pairs.mention->candidates, std::greater(), &Candidate::pair_score);
    pairs.mention->place = pairs.mention->candidates[0].place;
  }
  return readings;
}

}  // namespace

std::vector<std::pair<std::string, Figures>> evaluate_stages(const std::vector<LabelledPost>& posts,
                                                             const link::Pipeline& pipeline,
                                                             size_t threads) {
  std::vector<std::pair<std::string, Figures>> table;
  const auto add_row = [&](const char* name, const link::QueryOptions& options, auto step) {
    table.emplace_back(name, evaluate(posts, read_all(posts, options, threads, step),
                                      pipeline.gazetteer(), pipeline.gazetteer(), nullptr));
  };
  for (const Stage& stage : {Stage{"dense alone", keep_dense, false},
                             {"dense, cross-encoder", keep_dense, true},
                             {"names alone", keep_named, false},
                             {"both", put_named_first_by_similarity, false},
                             {"both, cross-encoder", put_named_first_by_similarity, true}}) {
    add_row(stage.name, {}, [&](auto queries) { return run(stage, pipeline, queries); });
  }
  for (const auto& [name, rerank] : {std::pair{"scorer, rerank never", link::Rerank::kNever},
                                     {"scorer, rerank auto", link::Rerank::kAuto},
                                     {"scorer, rerank always", link::Rerank::kAlways}}) {
    add_row(name, {.rerank = rerank}, [&](auto queries) { return pipeline.locate(queries); });
  }
  return table;
}

}  // namespace zouave::train
