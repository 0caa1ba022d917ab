#include "flags.h"

#include <absl/strings/numbers.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include "zouave/base/error.h"
#include "zouave/base/resources.h"

namespace zouave::cli {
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
  app.add_option("--add-gazetteer", added_gazetteers, "A file of places to add to the default ones")
      ->envname("ZOUAVE_ADD_GAZETTEER")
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

ingest::GazetteerFiles EngineFlags::gazetteer_files() const {
  ingest::GazetteerFiles files;
  if (gazetteers.empty())
    files = ingest::default_gazetteer(
        {.cache = machine.cache, .offline = offline, .wikidata_url = wikidata_url});
  for (const auto* paths : {&gazetteers, &added_gazetteers}) {
    for (const auto& path : *paths) {
      files.paths.push_back(path);
      files.name += (files.name.empty() ? "" : " + ") + path.filename().string();
    }
  }
  return files;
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
    const ingest::GazetteerFiles files = gazetteer_files();
    engine.pipeline = std::make_shared<link::Pipeline>(
        bundle, kb::Catalog::load(files.paths, machine.cache), options);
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

void ServiceFlags::add_to(CLI::App& app) {
  engine.add_to(app);
  app.add_option("--repeat-cache", service.repeat_cache_mb,
                 "MB of answers kept for retweets and copies; 0 for none")
      ->envname("ZOUAVE_REPEAT_CACHE")
      ->check(CLI::Range(0, 1 << 20))
      ->capture_default_str();
}

server::ServiceOptions ServiceFlags::options() const {
  server::ServiceOptions options = service;
  options.batcher.workers = engine.machine.threads;
  if (engine.machine.device() == nn::Device::kCuda) options.batcher.batch_tokens *= 32;
  return options;
}

void add_input_flags(CLI::App& app, io::ReadOptions& options) {
  add_choice(
      app, "--input-format", options.syntax,
      {{"json", io::Syntax::kJson}, {"csv", io::Syntax::kTable}, {"text", io::Syntax::kText}},
      "Default: from the file's name and first lines");
  app.add_option("--date-format", options.date_format,
                 "For dates that could be read two ways, as in %d/%m/%Y %H:%M");
}

void add_feed_flags(CLI::App& app, v1::LocateRequest& request) {
  app.add_option_function<std::string>(
      "--feed", [&request](const std::string& name) { request.set_feed(name); },
      "The feed whose recent places settle namesakes");
  const auto set_focus = [&request](const std::string& area) {
    v1::Focus& focus = *request.mutable_focus();
    std::vector<double> numbers;
    for (const std::string& part : split(area, ',')) {
      if (!absl::SimpleAtod(part, &numbers.emplace_back())) numbers.back() = NAN;
    }
    if (numbers.size() <= 1) {
      focus.set_department(area);
    } else if (numbers.size() <= 3) {
      focus.mutable_circle()->set_latitude(numbers[0]);
      focus.mutable_circle()->set_longitude(numbers[1]);
      if (numbers.size() == 3) focus.mutable_circle()->set_radius_km(numbers[2]);
    } else {
      v1::Box& box = *focus.mutable_box();
      box.set_west(numbers[0]);
      box.set_south(numbers[1]);
      box.set_east(numbers[2]);
      box.set_north(numbers.size() == 4 ? numbers[3] : NAN);
    }
  };
  CLI::Option* focus = app.add_option_function<std::string>(
      "--focus", set_focus,
      "Prefer namesakes there: DEPARTMENT, LAT,LON[,KM] or WEST,SOUTH,EAST,NORTH");
  app.add_flag_callback(
         "--focus-only", [&request] { request.mutable_focus()->set_filter(true); },
         "Give no place outside the focus")
      ->needs(focus);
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
