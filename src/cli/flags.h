#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <map>

#include "zouave/base/environment.h"
#include "zouave/base/parallel.h"
#include "zouave/ingest/default_gazetteer.h"
#include "zouave/ingest/gazetteer_build.h"
#include "zouave/io/post_reader.h"
#include "zouave/link/pipeline.h"
#include "zouave/server/service.h"

namespace zouave::cli {

/// Adds a flag that takes one of the names of `choices`, in any letter case.
template <typename Value>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, Value& value,
                        std::map<std::string, std::type_identity_t<Value>> choices,
                        const std::string& help) {
  const CLI::IsMember is_choice(choices, CLI::ignore_case);
  const auto set = [&value, choices = std::move(choices)](const std::string& name) {
    value = choices.at(name);
  };
  return app.add_option_function<std::string>(flag, set, help)->transform(is_choice);
}

using server::Engine;

/// The flags that say where and on what the models run.
struct MachineFlags {
  std::filesystem::path cache = default_cache_folder();
  std::optional<nn::Device> requested_device;
  size_t threads = usable_cores();

  void add_to(CLI::App& app);
  /// Throws Error if CUDA is asked for and cannot be used.
  [[nodiscard]] nn::Device device() const;
};

/// The flags that choose a model and a gazetteer.
struct EngineFlags {
  MachineFlags machine;
  std::filesystem::path model = installed_folder() / "models" / "zouave-1";
  std::vector<std::filesystem::path> gazetteers;
  std::vector<std::filesystem::path> added_gazetteers;
  bool offline = false;
  std::string wikidata_url = ingest::QueryService().url;
  std::optional<nn::Precision> precision;

  void add_to(CLI::App& app);
  /// Makes the default gazetteer if it is needed and the cache lacks it.
  [[nodiscard]] ingest::GazetteerFiles gazetteer_files() const;
  [[nodiscard]] Engine load() const;
};

/// The flags of a service, in a server or in this process.
struct ServiceFlags {
  EngineFlags engine;
  server::ServiceOptions service;

  void add_to(CLI::App& app);
  [[nodiscard]] server::ServiceOptions options() const;
};

/// Adds the flags that say how to read a file of posts.
void add_input_flags(CLI::App& app, io::ReadOptions& options);

/// Adds the flags that set a request's feed and focus.
void add_feed_flags(CLI::App& app, v1::LocateRequest& request);

/// Adds the flags that set a request's options.
void add_request_flags(CLI::App& app, v1::LocateRequest& request);

}  // namespace zouave::cli
