#include <spdlog/spdlog.h>

#include <iostream>

#include "commands.h"
#include "flags.h"
#include "zouave/io/messages.h"
#include "zouave/io/result_writer.h"
#include "zouave/kb/report.h"
#include "zouave/link/explanation.h"

namespace zouave::cli {
namespace {

struct KbFlags {
  EngineFlags engine;
  ingest::BuildOptions build;
  v1::LocateRequest request;
  std::vector<std::string> countries;
  std::string name;
  std::string post;
  std::string id;
};

void add_build(CLI::App& kb, const std::shared_ptr<KbFlags>& flags) {
  ingest::BuildOptions& options = flags->build;
  CLI::App& command =
      *kb.add_subcommand("build", "Make a gazetteer from Wikidata; run it again to resume");
  command.add_option("--output", options.output, "The gazetteer; gzipped if it is named .gz")
      ->required();
  command
      .add_option("--wikidata-dump", options.wikidata_dump,
                  "A JSON dump, in place of the query service")
      ->check(CLI::ExistingFile);
  command
      .add_option("--wikipedia-dump", options.wikipedia_dump,
                  "An Enterprise HTML dump, for descriptions and aliases")
      ->check(CLI::ExistingFile);
  command.add_option("--country", flags->countries, "ISO codes, such as FR,BE")->delimiter(',');
  command.add_option("--kind", options.kinds, "Such as commune,bridge (default: all)")
      ->delimiter(',');
  command.add_option("--wikidata-url", options.service.url, "Wikidata's query service")
      ->envname("ZOUAVE_WIKIDATA_URL")
      ->capture_default_str();
  command
      .add_option("--page-size", options.service.page_size,
                  "Places in one query; fewer if queries time out")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.callback([flags] {
    for (const std::string& code : flags->countries)
      flags->build.countries.insert(text::to_upper(code));
    spdlog::info("{} places are in {}", ingest::build_gazetteer(flags->build),
                 flags->build.output.string());
  });
}

void add_search(CLI::App& kb, const std::shared_ptr<KbFlags>& flags) {
  CLI::App& command =
      *kb.add_subcommand("search", "Show what a name matches, and why it links or not");
  command.add_option("name", flags->name, "As a post would write it")->required();
  command.add_option("--text", flags->post, "A post with that name (default: a short one)");
  add_request_flags(command, flags->request);
  flags->engine.add_to(command);
  command.callback([flags] {
    const Engine engine = flags->engine.load();
    kb::report_matches(engine.pipeline->catalog(), flags->name, std::cout);
    const std::string post = flags->post.empty() ? "Inondation à " + flags->name : flags->post;
    link::explain(*engine.pipeline, {post, io::options_of(flags->request)}, std::cout);
  });
}

void add_info(CLI::App& kb, const std::shared_ptr<KbFlags>& flags) {
  CLI::App& command = *kb.add_subcommand("info", "Describe the gazetteer, or one of its places");
  command.add_option("id", flags->id, "A place's id");
  flags->engine.add_to(command);
  command.callback([flags] {
    const ingest::GazetteerFiles files = flags->engine.gazetteer_files();
    const kb::Gazetteer gazetteer =
        kb::Catalog::load(files.paths, flags->engine.machine.cache).gazetteer;
    if (flags->id.empty()) {
      std::cout << "Gazetteer: " << files.name << '\n';
      kb::report_kinds(gazetteer, std::cout);
    } else {
      kb::report_place(gazetteer, flags->id, std::cout);
    }
  });
}

}  // namespace

void add_kb_command(CLI::App& app) {
  const auto flags = std::make_shared<KbFlags>();
  CLI::App& kb = *app.add_subcommand("kb", "Work with gazetteers")->require_subcommand(1);
  add_build(kb, flags);
  add_search(kb, flags);
  add_info(kb, flags);
  CLI::App& index = *kb.add_subcommand(
      "index", "Fill the cache ahead of a first start, and describe what is in use");
  flags->engine.add_to(index);
  index.callback([flags] { std::cout << io::to_json(flags->engine.load().info) << '\n'; });
}

}  // namespace zouave::cli
