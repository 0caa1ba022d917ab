#include "zouave/io/post_reader.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>
#include <spdlog/spdlog.h>

#include <array>
#include <deque>

#include "zouave/base/error.h"
#include "zouave/io/networks.h"
#include "zouave/io/times.h"
#include "zouave/records/table_reader.h"
#include "zouave/text/unicode.h"

namespace zouave::io {

class PostReader::State {
 public:
  State(const std::filesystem::path& path, ReadOptions options)
      : path_(path),
        options_(std::move(options)),
        lines_(as_utf8(open_bytes(path, options_.on_read)), input_name(path)) {}

  std::optional<PostRecord> next() {
    if (!std::exchange(has_begun_, true)) choose_syntax();
    while (ready_.empty()) {
      if (!read_record()) return std::nullopt;
    }
    PostRecord record = std::move(ready_.front());
    ready_.pop_front();
    return record;
  }

 private:
  void choose_syntax() {
    static const records::Columns kColumns("post");
    using Match = records::Columns::Match;
    const std::string name = absl::AsciiStrToLower(path_.filename().string());
    const std::string extension =
        std::filesystem::path(name.substr(0, name.rfind(".gz"))).extension();
    auto syntax = options_.syntax;
    if (!syntax &&
        (records::starts_with_json(lines_) || extension.ends_with("json") || extension == ".jsonl"))
      syntax = Syntax::kJson;
    if (!syntax && (extension == ".csv" || extension == ".tsv")) syntax = Syntax::kTable;
    if (syntax == Syntax::kJson) json_.emplace(lines_);
    if (syntax == Syntax::kTable) {
      table_ = records::TableReader::open(lines_, kColumns,
                                          [](const Match& found) { return found.has("text"); });
      if (!table_)
        throw Error("{} has no column named text, texte, content, contenu, message or tweet",
                    lines_.name());
    }
    // Any other file is a table only if it has a header that no post could be. A pipe cannot wait
    // for one.
    if (!syntax) {
      table_ = records::TableReader::open(
          lines_, kColumns,
          [](const Match& found) { return found.has("text") && found.whole_headings > 1; },
          std::filesystem::is_regular_file(path_) ? 50 : 1);
    }
  }

  bool read_record() {
    if (json_) {
      const auto record = json_->next();
      if (record) add(*record, [&] { return posts_in(record->value); });
      return record.has_value();
    }
    if (table_) {
      auto row = table_->next();
      if (row) add(*row, [&] { return std::array{post_from(row->fields)}; });
      return row.has_value();
    }
    const auto line = lines_.next();
    if (!line) return false;
    add(records::Row{.where = lines_.where(*line), .number = line->number}, [&] {
      if (line->too_long) throw Error("the line is over {} bytes", LineReader::kMaxLineBytes);
      // A damaged first line must not make JSON lines pass for posts.
      if (line->text.starts_with("{\""))
        throw Error("this looks like JSON, and the lines before it do not; give --input-format");
      text::decode(line->text);
      return std::array{post_from({{"text", line->text}})};
    });
    return true;
  }

  void add(const auto& source, const auto& read_posts) {
    const std::string number = std::to_string(source.number);
    std::vector<PostRecord> found;
    try {
      if (!source.error.empty()) throw Error("{}", source.error);
      for (v1::Post& post : read_posts()) found.push_back({std::move(post)});
    } catch (const Error& fault) {
      found = {{.error = fault.what()}};
    }
    for (PostRecord& record : found) {
      record.where = source.where;
      if (record.post.id().empty()) record.post.set_id(number);
      if (record.error.empty() && !record.post.has_text())
        record.error = "the record has no \"text\" string";
      check(record);
      ready_.push_back(std::move(record));
    }
  }

  void check(PostRecord& record) {
    static const RE2 kRounded(R"(\d[.,]\d+[eE]\+\d+)");
    v1::Post& post = record.post;
    if (RE2::FullMatch(post.id(), kRounded) && !std::exchange(has_warned_, true))
      spdlog::warn("{}: a spreadsheet has rounded the id {}; format that column as text",
                   record.where, post.id());
    if (options_.date_format.empty() || post.created_at().empty()) return;
    try {
      post.set_created_at(format_time(parse_time(post.created_at(), options_.date_format)));
    } catch (const Error& fault) {
      record.error = fault.what();
    }
  }

  std::filesystem::path path_;
  ReadOptions options_;
  LineReader lines_;
  std::optional<records::JsonReader> json_;
  std::optional<records::TableReader> table_;
  std::deque<PostRecord> ready_;
  bool has_begun_ = false;
  bool has_warned_ = false;
};

PostReader::PostReader(const std::filesystem::path& path, ReadOptions options)
    : state_(std::make_unique<State>(path, std::move(options))) {}

PostReader::~PostReader() = default;

std::optional<PostRecord> PostReader::next() { return state_->next(); }

}  // namespace zouave::io
