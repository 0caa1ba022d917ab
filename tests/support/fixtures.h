#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "zouave/base/error.h"
#include "zouave/server/service.h"

namespace zouave::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::filesystem::path project_file(const std::string& name);
std::filesystem::path fixture(const std::string& name);
std::filesystem::path shipped_model();
/// Indexes made by tests stay here between them.
std::filesystem::path test_cache();

/// The places of fixtures/places.jsonl.
const kb::Gazetteer& small_gazetteer();
/// The shipped model over those places.
const link::Pipeline& small_pipeline();
server::Engine small_engine();
/// The flags that give the program the same.
std::vector<std::string> small_engine_flags(const std::string& device = "cpu");

/// Labelled posts whose word for damages the shipped model does not know.
std::string posts_with_a_new_word();

/// The message of the Error that `action` throws, or "no error".
std::string error_from(const std::function<void()>& action);

}  // namespace zouave::testing
