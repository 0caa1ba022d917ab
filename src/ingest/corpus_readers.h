#pragma once

#include <filesystem>
#include <functional>

#include "document.h"
#include "zouave/base/line_reader.h"

namespace zouave::ingest {

struct DocumentSink {
  std::function<void(Document)> add;
  std::function<void(const std::string& where, std::string_view fault)> report;
};

void read_hipe(LineReader& lines, const DocumentSink& sink);
void read_conll(LineReader& lines, const DocumentSink& sink);
void read_label_studio(LineReader& lines, const DocumentSink& sink);
/// A folder or an archive of .txt and .ann files, or one file of such a pair.
void read_brat(const std::filesystem::path& path, const DocumentSink& sink);

}  // namespace zouave::ingest
