#include <spdlog/spdlog.h>

#include "commands.h"
#include "flags.h"
#include "zouave/base/error.h"
#include "zouave/ingest/corpus_import.h"

namespace zouave::cli {

void add_corpus_command(CLI::App& app) {
  using ingest::CorpusFormat;
  const auto options = std::make_shared<ingest::ImportOptions>();
  options->work_folder = default_cache_folder() / "imports";
  CLI::App& command = *app.add_subcommand("corpus", "Work with labelled texts")
                           ->require_subcommand(1)
                           ->add_subcommand("import", "Turn a corpus into labelled posts");
  command.add_option("inputs", options->inputs, "Files, folders or archives")->required();
  add_choice(command, "--format", options->format,
             {{"wikipedia", CorpusFormat::kWikipedia},
              {"hipe", CorpusFormat::kHipe},
              {"conll", CorpusFormat::kConll},
              {"brat", CorpusFormat::kBrat},
              {"label-studio", CorpusFormat::kLabelStudio}},
             "CAp 2017 is conll")
      ->required();
  command.add_option("--output", options->output, "Default: standard output");
  command.add_option("--wikidata-dump", options->wikidata_dump,
                     "A JSON dump, for the types of Wikipedia's links");
  const auto map_labels = [options](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const size_t equals = pair.rfind('=');
      if (equals == std::string::npos)
        throw CLI::ValidationError("--map", "write it as THEIRS=OURS");
      options->labels[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--map", map_labels, "A corpus's label and ours, as in Ville=GEOLOC; Date=- drops it")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.callback([options] {
    const ingest::ImportCounts counts = ingest::import_corpus(*options);
    spdlog::info("{} posts with {} mentions", counts.posts, counts.mentions);
    if (counts.faults > 0) throw Error("{} faults; their texts were skipped", counts.faults);
  });
}

}  // namespace zouave::cli
