#pragma once

#include <functional>
#include <optional>

#include "zouave/base/line_reader.h"
#include "zouave/records/columns.h"

namespace zouave::records {

struct Row {
  Fields fields;      ///< Without the spaces around them.
  std::string where;  ///< "file:line"
  size_t number = 0;  ///< Of its first line.
  std::string error;  ///< Why there are no fields, if there are none.
};

/// Reads CSV as spreadsheets save it: any usual separator, UTF-8 or Windows-1252, with titles above
/// the header and empty rows.
class TableReader {
 public:
  using Positions = std::map<std::string, size_t>;

  /// Looks in the next `max_rows` for a header that `is_enough`. Without one, it gives nothing and
  /// takes no line. `lines` must outlive the reader. Throws Error if a header is ambiguous.
  static std::optional<TableReader> open(
      LineReader& lines, const Columns& columns,
      const std::function<bool(const Columns::Match&)>& is_enough, size_t max_rows = 50);

  /// Nothing at the end.
  std::optional<Row> next();

 private:
  TableReader(LineReader& lines, char separator, std::vector<std::string> header,
              Positions positions);
  std::vector<std::string> read_cells(const LineReader::Line& first);

  LineReader* lines_;
  char separator_;
  std::vector<std::string> header_;
  Positions positions_;
};

}  // namespace zouave::records
