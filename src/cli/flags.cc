#include "flags.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include "zouave/base/error.h"
#include "zouave/ingest/default_gazetteer.h"

namespace zouave::cli {
namespace {

const char* name_of(nn::Precision precision) {
  if (precision == nn::Precision::kInt8) return "int8";
  return precision == nn::Precision::kFloat16 ? "fp16" : "fp32";
}

ingest::GazetteerFiles gazetteer_files(const EngineFlags& flags) {
  if (flags.gazetteers.empty()) {
    return ingest::default_gazetteer({.cache = flags.machine.cache,
                                      .offline = flags.offline,
                                      .wikidata_url = flags.wikidata_url});
  }
  ingest::GazetteerFiles given{.paths = flags.gazetteers};
  for (const auto& path : flags.gazetteers)
    given.name += (given.name.empty() ? "" : " + ") + path.filename().string();
  return given;
}

}  // namespace

void MachineFlags::add_to(CLI::App& app) {
  app.add_option("--cache", cache, "Folder for gazetteers, indexes and downloads")
      ->envname("ZOUAVE_CACHE")
      ->capture_default_str();
  add_choice(app, "--device", requested_device,
             {{"auto", std::nullopt}, {"cpu", nn::Device::kCpu}, {"cuda", nn::Device::kCuda}},
             "Where the models run (default: auto)")
      ->envname("ZOUAVE_DEVICE");
  app.add_option("--threads", threads, "Workers, one for each core")
      ->envname("ZOUAVE_THREADS")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
}

nn::Device MachineFlags::device() const {
  if (requested_device == nn::Device::kCuda && !nn::cuda_is_usable()) {
    throw Error(
        "--device cuda needs an NVIDIA GPU with its driver, and a build made with "
        "ZOUAVE_TOOLCHAIN=cuda");
  }
  if (requested_device) return *requested_device;
  return nn::cuda_is_usable() ? nn::Device::kCuda : nn::Device::kCpu;
}

void EngineFlags::add_to(CLI::App& app) {
  app.add_option("--gazetteer", gazetteers,
                 "A file of places in place of the default ones; repeat it to add files")
      ->envname("ZOUAVE_GAZETTEER")
      ->delimiter(':')
      ->allow_extra_args(false);
  app.add_option("--model", model, "The model's folder")
      ->envname("ZOUAVE_MODEL")
      ->capture_default_str();
  app.add_flag("--offline", offline, "Make the default gazetteer from packages, without Wikidata")
      ->envname("ZOUAVE_OFFLINE");
  app.add_option("--wikidata-url", wikidata_url, "Wikidata's query service")
      ->envname("ZOUAVE_WIKIDATA_URL")
      ->capture_default_str();
  add_choice(app, "--precision", precision,
             {{"auto", std::nullopt}, {"fp32", nn::Precision::kFloat32}},
             "auto is int8 on a CPU and fp16 on CUDA; fp32 is the slow reference")
      ->envname("ZOUAVE_PRECISION");
  machine.add_to(app);
}

Engine EngineFlags::load() const {
  const nn::Device device = machine.device();
  const bool on_cuda = device == nn::Device::kCuda;
  const link::PipelineOptions options{
      .device = device,
      .precision = precision.value_or(on_cuda ? nn::Precision::kFloat16 : nn::Precision::kInt8),
      .cache = machine.cache,
      .threads = machine.threads};
  Engine engine;
  v1::InfoResponse& info = engine.info;
  {
    const link::Bundle bundle = link::Bundle::load(model);
    std::ignore = bundle.file(link::Bundle::kScorerFile);  // Fail before the long work of indexing.
    const ingest::GazetteerFiles files = gazetteer_files(*this);
    engine.pipeline =
        std::make_unique<link::Pipeline>(bundle, kb::Gazetteer::load(files.paths), options);
    info.set_model(std::format("{} {:.12}", std::filesystem::canonical(model).filename().string(),
                               bundle.encoder_hash));
    info.set_base_model(bundle.base_model);
    info.set_gazetteer(files.name);
  }
  malloc_trim(0);
  info.set_version(version());
  info.set_places(static_cast<uint32_t>(engine.pipeline->gazetteer().size()));
  info.set_device(on_cuda ? "cuda" : "cpu");
  info.set_precision(name_of(options.precision));
  info.set_workers(static_cast<uint32_t>(machine.threads));
  spdlog::info("Gazetteer: {}, {} places. Device: {}, {}.", info.gazetteer(), info.places(),
               info.device(), info.precision());
  return engine;
}

server::BatcherOptions EngineFlags::batcher_options() const {
  server::BatcherOptions options{.workers = machine.threads};
  if (machine.device() == nn::Device::kCuda) options.batch_bytes *= 32;
  return options;
}

void add_request_flags(CLI::App& app, v1::LocateRequest& request) {
  const std::map<std::string, v1::Rerank> modes{
      {"auto", v1::RERANK_AUTO}, {"always", v1::RERANK_ALWAYS}, {"never", v1::RERANK_NEVER}};
  app.add_option_function<std::string>(
         "--rerank",
         [&request, modes](const std::string& name) { request.set_rerank(modes.at(name)); },
         "When the cross-encoder runs (default: auto)")
      ->transform(CLI::IsMember(modes, CLI::ignore_case));
  app.add_option_function<float>(
         "--min-confidence", [&request](float value) { request.set_min_confidence(value); },
         std::format("No place below this probability (default: {})", request.min_confidence()))
      ->check(CLI::Range(0.0, 1.0));
  app.add_flag_callback(
      "--no-name-lookup", [&request] { request.set_name_lookup(false); },
      "Link with the encoders alone, to measure them");
}

}  // namespace zouave::cli
