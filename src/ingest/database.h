#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace zouave::ingest {

/// A SQLite file, always inside a transaction, with every value as text. Throws Error on any fault.
class Database {
 public:
  using Row = std::vector<std::string>;
  using Arguments = std::initializer_list<std::string_view>;

  /// Waits for another process that has the file.
  explicit Database(const std::filesystem::path& file);

  void for_each(const std::string& sql, Arguments arguments,
                const std::function<void(Row&)>& visit);
  /// The first column of each row.
  std::vector<std::string> run(const std::string& sql, Arguments arguments = {});
  /// The first column of the first row, or "".
  std::string value(const std::string& sql, Arguments arguments = {});
  /// Makes what was done so far outlast a kill.
  void commit();

 private:
  int check(int status);

  std::string name_;
  std::shared_ptr<sqlite3> connection_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>> statements_;
};

}  // namespace zouave::ingest
