#include "dump_reader.h"

#include <spdlog/spdlog.h>

#include "archive_reader.h"
#include "zouave/base/error.h"

namespace zouave::ingest {

void DumpReader::read(const std::filesystem::path& dump) const {
  constexpr size_t kMaxLineBytes = size_t{64} << 20;
  constexpr size_t kLinesPerReport = 20'000;
  simdjson::dom::parser parser;
  const auto read_line = [&](LineReader::Line& line) {
    std::string& text = line.text;
    const auto is_in_line = [&](std::string_view marker) {
      return memmem(text.data(), text.size(), marker.data(), marker.size()) != nullptr;
    };
    if (line.too_long) throw BadRecord("the line is over {} bytes", kMaxLineBytes);
    if (!markers.empty() && std::ranges::none_of(markers, is_in_line)) return;
    if (text.ends_with(',')) text.pop_back();
    simdjson::dom::element record;
    if (const auto failure = parser.parse(text).get(record))
      throw BadRecord("{}", simdjson::error_message(failure));
    add(record);
  };
  size_t count = 0;
  for_each_member(dump, [&](Member& member) {
    LineReader lines(std::move(member.bytes), member.name);
    bool in_array = false;
    while (auto line = lines.next(kMaxLineBytes)) {
      const bool is_bracket = line->text == "[" || line->text == "]";
      if (is_bracket) in_array = line->text == "[";
      if (is_bracket || ++count <= lines_to_skip) continue;
      try {
        read_line(*line);
      } catch (const BadRecord& fault) {
        spdlog::error("{}: {}; this line is skipped", lines.where(*line), fault.what());
      }
      if (count % kLinesPerReport == 0) on_progress(count);
    }
    if (in_array) throw Error("{} is cut short", member.name);
  });
}

}  // namespace zouave::ingest
