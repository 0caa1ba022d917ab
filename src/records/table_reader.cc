// The CSV libraries that conda-forge has (Arrow, DuckDB, GDAL) cannot answer a pipe row by row.
#include "zouave/records/table_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <ranges>

#include "zouave/base/error.h"
#include "zouave/text/unicode.h"

namespace zouave::records {
namespace {

// RFC 4180, a line at a time.
struct Splitter {
  char separator;
  std::vector<std::string> cells{""};
  bool in_quotes = false;
  bool closed_midway = false;  ///< A quote from an earlier line ended inside a cell.

  void add_line(std::string_view line) {
    bool from_earlier_line = in_quotes;
    if (in_quotes) cells.back() += '\n';
    for (size_t i = 0; i < line.size(); ++i) {
      const char c = line[i];
      const char next = i + 1 < line.size() ? line[i + 1] : separator;
      if (in_quotes && c == '"' && next == '"') {
        cells.back() += line[i++];
      } else if (in_quotes && c == '"') {
        in_quotes = false;
        closed_midway |= std::exchange(from_earlier_line, false) && next != separator;
      } else if (!in_quotes && c == separator) {
        cells.emplace_back();
      } else if (!in_quotes && c == '"' && cells.back().size() <= 2 &&
                 cells.back().find_first_not_of(' ') == std::string::npos) {
        in_quotes = true;
      } else {
        cells.back() += c;
      }
    }
  }
};

std::string utf8_of(const std::string& line) {
  return simdjson::validate_utf8(line) ? line : from_windows_1252(line);
}

// These are the accented letters of the Mac and DOS code pages, and rare in Windows-1252.
bool is_in_other_code_page(const LineReader::Line& line) {
  return line.text.find_first_of("\x81\x82\x83\x87\x88\x89\x8A\x8D\x8E\x8F\x90\x9D\x9E") !=
             std::string::npos &&
         !simdjson::validate_utf8(line.text);
}

std::vector<std::string> trimmed(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = text::trim(cell);
  return cells;
}

}  // namespace

TableReader::TableReader(LineReader& lines, char separator, std::vector<std::string> header,
                         Positions positions)
    : lines_(&lines),
      separator_(separator),
      header_(std::move(header)),
      positions_(std::move(positions)) {}

std::optional<TableReader> TableReader::open(
    LineReader& lines, const Columns& columns,
    const std::function<bool(const Columns::Match&)>& is_enough, size_t max_rows) {
  std::vector<LineReader::Line> passed;
  while (passed.size() < max_rows) {
    auto line = lines.next();
    if (!line) break;
    const std::string text = utf8_of(line->text);
    std::optional<TableReader> best;
    for (const char separator : {';', ',', '\t', '|'}) {
      Splitter splitter{separator};
      splitter.add_line(text);
      std::vector<std::string> header = trimmed(std::move(splitter.cells));
      if (best && best->header_.size() >= header.size()) continue;
      Columns::Match match = columns.match(header);
      if (text.starts_with("{\"") || !is_enough(match)) continue;
      if (!match.ambiguity.empty()) throw Error("{}: {}", lines.where(*line), match.ambiguity);
      best = TableReader(lines, separator, std::move(header), std::move(match.positions));
    }
    if (best) return best;
    passed.push_back(std::move(*line));
  }
  for (LineReader::Line& line : passed | std::views::reverse) lines.put_back(std::move(line));
  return std::nullopt;
}

std::vector<std::string> TableReader::read_cells(const LineReader::Line& first) {
  constexpr size_t kMaxRowLines = 200;
  if (first.too_long) throw Error("the line is over {} bytes", LineReader::kMaxLineBytes);
  Splitter splitter{separator_};
  splitter.add_line(utf8_of(first.text));
  std::vector<LineReader::Line> more;
  for (size_t bytes = 0;
       splitter.in_quotes && bytes < LineReader::kMaxLineBytes && more.size() < kMaxRowLines;) {
    auto line = lines_->next_even_if_blank();
    if (!line) break;
    bytes += line->text.size();
    splitter.add_line(utf8_of(more.emplace_back(std::move(*line)).text));
  }
  if (splitter.in_quotes || splitter.closed_midway) {
    for (LineReader::Line& line : more | std::views::reverse) lines_->put_back(std::move(line));
    throw Error("a quote is opened and not closed");
  }
  if (is_in_other_code_page(first) || std::ranges::any_of(more, is_in_other_code_page))
    throw Error("the text is neither UTF-8 nor Windows-1252; save the file as UTF-8");
  return trimmed(std::move(splitter.cells));
}

std::optional<Row> TableReader::next() {
  while (const auto line = lines_->next()) {
    Row row{.where = lines_->where(*line), .number = line->number};
    try {
      std::vector<std::string> cells = read_cells(*line);
      if (cells == header_) continue;  // Files that were joined end to end.
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
      if (cells.empty()) continue;
      if (cells.size() > header_.size()) {
        throw Error("the row has {} cells and the header {}; put quotes round a cell with '{}'",
                    cells.size(), header_.size(), separator_);
      }
      cells.resize(header_.size());
      for (const auto& [field, position] : positions_)
        row.fields[field] = std::move(cells[position]);
    } catch (const Error& fault) {
      row.error = fault.what();
    }
    return row;
  }
  return std::nullopt;
}

}  // namespace zouave::records
