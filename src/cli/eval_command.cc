#include <iostream>
#include <nlohmann/json.hpp>

#include "commands.h"
#include "flags.h"
#include "zouave/io/messages.h"
#include "zouave/train/evaluation.h"
#include "zouave/train/spelling.h"

namespace zouave::cli {
namespace {

struct EvalFlags {
  EngineFlags engine;
  v1::LocateRequest request;
  std::vector<std::filesystem::path> files;
  std::filesystem::path reference;
  bool errors = false;
  bool stages = false;
  bool flatten = false;
  bool held_out = false;
};

void print_stages(const std::vector<std::pair<std::string, train::Figures>>& stages) {
  std::cout << "| stage | recall at 1 | recall at 10 | place precision | place F1 |\n| --- | --- | "
               "--- | --- | --- |\n";
  for (const auto& [stage, figures] : stages) {
    const std::map<std::string, double> named(figures.begin(), figures.end());
    std::cout << std::format("| {} | {:.3f} | {:.3f} | {:.3f} | {:.3f} |\n", stage,
                             named.at("recall_at_1"), named.at("recall_at_10"),
                             named.at("place_precision"), named.at("place_f1"));
  }
}

void eval(const EvalFlags& flags) {
  std::vector<train::LabelledPost> posts = train::read_labelled_posts(flags.files);
  if (flags.held_out) std::erase_if(posts, std::not_fn(train::is_held_out));
  if (flags.flatten) std::ranges::transform(posts, posts.begin(), train::flattened);
  const Engine engine = flags.engine.load();
  const link::Pipeline& pipeline = *engine.pipeline;
  const size_t threads = flags.engine.machine.threads;
  if (flags.stages) {
    print_stages(train::evaluate_stages(posts, pipeline, threads));
    return;
  }
  const auto readings = train::read_all(posts, io::options_of(flags.request), threads,
                                        [&](auto queries) { return pipeline.locate(queries); });
  const auto reference =
      flags.reference.empty()
          ? std::nullopt
          : std::optional(
                kb::Catalog::load({&flags.reference, 1}, flags.engine.machine.cache).gazetteer);
  nlohmann::ordered_json report{
      {"posts", posts.size()},
      {"unanswered",
       std::ranges::count_if(readings, [](const link::Reading& r) { return !r.error.empty(); })}};
  for (const auto& [name, value] : train::evaluate(posts, readings, pipeline.gazetteer(),
                                                   reference ? *reference : pipeline.gazetteer(),
                                                   flags.errors ? &std::cerr : nullptr)) {
    report[name] = value;
  }
  std::cout << report.dump() << '\n';
}

}  // namespace

void add_eval_command(CLI::App& app) {
  const auto flags = std::make_shared<EvalFlags>();
  CLI::App& command = *app.add_subcommand("eval", "Measure accuracy on labelled posts");
  command.add_option("files", flags->files, "Labelled posts, as JSON lines")->required();
  command.add_option("--reference", flags->reference,
                     "The gazetteer that the labels refer to, if another is in use");
  command.add_flag("--errors", flags->errors, "List wrong and missed places on standard error");
  command.add_flag("--stages", flags->stages, "Show what each stage of linking adds");
  command.add_flag("--flatten", flags->flatten,
                   "Put the posts in lower case without accents first");
  command.add_flag("--held-out", flags->held_out,
                   "Use only the tenth of the posts that training keeps from the encoders");
  add_request_flags(command, flags->request);
  flags->engine.add_to(command);
  command.callback([flags] { eval(*flags); });
}

}  // namespace zouave::cli
