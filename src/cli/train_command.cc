#include <spdlog/spdlog.h>

#include "commands.h"
#include "flags.h"
#include "zouave/io/post_reader.h"
#include "zouave/train/lesson.h"
#include "zouave/train/scorer_training.h"
#include "zouave/train/trainer.h"

namespace zouave::cli {
namespace {

struct TrainFlags {
  MachineFlags machine;
  train::TrainOptions options{.work_folder = "training"};
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> gazetteers;
  std::filesystem::path unlabelled;
  std::optional<size_t> steps;
  std::optional<nn::Precision> precision;
  bool scorer_only = false;
};

std::vector<std::u32string> read_texts(const std::filesystem::path& file) {
  std::vector<std::u32string> texts;
  io::PostReader reader(file);
  while (const auto record = reader.next()) {
    if (!record->error.empty())
      spdlog::error("{}: {}; this post is skipped", record->where, record->error);
    texts.push_back(text::decode(record->post.text()));
  }
  return texts;
}

nn::Precision fastest_precision(nn::Device device) {
  if (device == nn::Device::kCuda) return nn::Precision::kFloat16;
  return __builtin_cpu_supports("avx512bf16") ? nn::Precision::kBFloat16 : nn::Precision::kFloat32;
}

void train_model(const TrainFlags& flags) {
  const auto posts = train::read_labelled_posts(flags.files);
  const auto catalog = kb::Catalog::load(flags.gazetteers, flags.machine.cache);
  train::TrainOptions options = flags.options;
  const bool fine_tunes = !options.from.empty();
  constexpr size_t kFineTuningEpochs = 6;
  if (fine_tunes)
    options.steps =
        std::clamp<size_t>(kFineTuningEpochs * posts.size() / train::kPostsPerStep, 20, 3000);
  options.steps = flags.steps.value_or(options.steps);
  // A few posts would fit a worse scorer than the one that the model has.
  std::string scorer =
      fine_tunes ? link::Bundle::load(options.from).file(link::Bundle::kScorerFile) : "";
  options.cache = flags.machine.cache;
  options.device = flags.machine.device();
  options.precision = flags.precision.value_or(fastest_precision(options.device));
  options.threads = flags.machine.threads;
  if (!flags.scorer_only) {
    if (!flags.unlabelled.empty()) options.vocabulary_texts = read_texts(flags.unlabelled);
    train::train_encoders(posts, catalog.gazetteer, options);
  }
  link::Bundle bundle = link::Bundle::load(options.output);
  if (!fine_tunes) {
    bundle.files.erase(link::Bundle::kScorerFile);
    const link::Pipeline pipeline(bundle, catalog,
                                  {.cache = options.cache, .threads = options.threads});
    scorer = train::train_scorer(posts, pipeline, options.seed, options.threads).serialize();
  }
  bundle.files[link::Bundle::kScorerFile] = scorer;
  bundle.save(options.output);
  if (const auto folder = train::unrounded_folder(options); !flags.scorer_only) {
    link::Bundle unrounded = link::Bundle::load(folder);
    unrounded.files[link::Bundle::kScorerFile] = bundle.file(link::Bundle::kScorerFile);
    unrounded.save(folder);
  }
  spdlog::info("The model is in {}", options.output.string());
}

}  // namespace

void add_train_command(CLI::App& app) {
  const auto flags = std::make_shared<TrainFlags>();
  train::TrainOptions& options = flags->options;
  CLI::App& command = *app.add_subcommand("train", "Train a model; run it again to resume");
  command.option_defaults()->always_capture_default();
  command.add_option("files", flags->files, "Labelled posts; a file named twice counts twice")
      ->required();
  command.add_option("--gazetteer", flags->gazetteers, "The places that the labels refer to")
      ->required()
      ->allow_extra_args(false);
  command.add_option("--output", options.output, "The model's folder")->required();
  command.add_option("--base", options.base_model,
                     "A CamemBERT or XLM-R model: a name on the Hugging Face hub, or a folder");
  command.add_option("--unlabelled", flags->unlabelled,
                     "More posts, to choose the vocabulary of a multilingual base");
  command.add_option("--work", options.work_folder, "Folder for the checkpoint");
  command.add_option("--layers", options.layers, "How many of the base's layers to keep")
      ->check(CLI::Range(1, 24));
  command
      .add_option("--steps", flags->steps,
                  "Steps of 24 posts (default: 5000, or six passes with --from)")
      ->check(CLI::Range(1, 10'000'000));
  command
      .add_option("--finishing-steps", options.finishing_steps,
                  "More steps, on the hardest mentions")
      ->check(CLI::Range(0, 10'000'000));
  command
      .add_option("--checkpoint-steps", options.steps_per_checkpoint, "Steps between checkpoints")
      ->check(CLI::PositiveNumber);
  command
      .add_option("--learning-rate", options.learning_rate,
                  "The peak rate of the pretrained layers")
      ->check(CLI::PositiveNumber);
  command.add_option("--seed", options.seed, "Seed of every random choice");
  command.add_flag("--scorer-only", flags->scorer_only,
                   "Keep the encoders in --output, and fit only the scorer");
  command.add_option("--from", options.from, "A model's folder to fine-tune")
      ->excludes("--base", "--layers", "--unlabelled", "--finishing-steps", "--scorer-only");
  add_choice(command, "--precision", flags->precision,
             {{"bf16", nn::Precision::kBFloat16},
              {"fp16", nn::Precision::kFloat16},
              {"fp32", nn::Precision::kFloat32}},
             "Of the products. Default: fp16 on CUDA, bf16 on a CPU that has it, else fp32");
  flags->machine.add_to(command);
  command.callback([flags] { train_model(*flags); });
}

}  // namespace zouave::cli
