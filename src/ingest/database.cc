#include "database.h"

#include <sqlite3.h>

#include "zouave/base/error.h"

namespace zouave::ingest {

Database::Database(const std::filesystem::path& file) : name_(file.string()) {
  constexpr int kLongestWaitMs = 3'600'000;
  std::error_code reported_below;
  std::filesystem::create_directories(file.parent_path(), reported_below);
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(file.c_str(), &opened);
  connection_.reset(opened, sqlite3_close_v2);
  check(status);
  sqlite3_busy_timeout(opened, kLongestWaitMs);
  run("PRAGMA locking_mode = EXCLUSIVE");
  run("PRAGMA cache_size = -16000");  // KiB
  run("BEGIN EXCLUSIVE");
}

int Database::check(int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
  throw Error("cannot use {}: {}", name_, sqlite3_errmsg(connection_.get()));
}

void Database::for_each(const std::string& sql, Arguments arguments,
                        const std::function<void(Row&)>& visit) {
  auto& kept = statements_[sql];
  sqlite3_stmt* statement = kept.get();
  if (statement == nullptr) {
    check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &statement, nullptr));
    kept.reset(statement, sqlite3_finalize);
  }
  sqlite3_reset(statement);
  int position = 0;
  for (const std::string_view argument : arguments) {
    check(sqlite3_bind_text(statement, ++position, argument.empty() ? "" : argument.data(),
                            static_cast<int>(argument.size()), SQLITE_STATIC));
  }
  while (check(sqlite3_step(statement)) == SQLITE_ROW) {
    Row row;
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      row.emplace_back(text != nullptr ? text : "");
    }
    visit(row);
  }
}

std::vector<std::string> Database::run(const std::string& sql, Arguments arguments) {
  std::vector<std::string> values;
  for_each(sql, arguments, [&](Row& row) { values.push_back(std::move(row[0])); });
  return values;
}

std::string Database::value(const std::string& sql, Arguments arguments) {
  std::vector<std::string> values = run(sql, arguments);
  return values.empty() ? "" : std::move(values[0]);
}

void Database::commit() {
  run("COMMIT");
  run("BEGIN EXCLUSIVE");
}

}  // namespace zouave::ingest
