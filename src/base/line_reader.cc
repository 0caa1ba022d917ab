#include "zouave/base/line_reader.h"

#include <utility>

#include "zouave/base/error.h"

namespace zouave {

LineReader::LineReader(const std::filesystem::path& path)
    : LineReader(as_utf8(open_bytes(path)), input_name(path)) {}

LineReader::LineReader(std::unique_ptr<ByteSource> source, std::string name)
    : name_(std::move(name)), source_(std::move(source)) {}

std::optional<LineReader::Line> LineReader::read_line(size_t max_bytes) {
  constexpr size_t kSearchedBytes = 4096;  // Bounds the search for a LF in a file of CRs.
  Line line{.text = {}, .number = ++lines_read_};
  while (true) {
    if (unread_.empty()) unread_ = source_->read_some();
    if (unread_.empty())
      return line.text.empty() && !line.too_long ? std::nullopt : std::optional(std::move(line));
    if (std::exchange(after_return_, false) && unread_[0] == '\n') {
      unread_.remove_prefix(1);
      continue;
    }
    const std::string_view searched = unread_.substr(0, kSearchedBytes);
    std::string_view part = searched.substr(0, searched.find('\n'));
    part = part.substr(0, part.find('\r'));
    unread_.remove_prefix(part.size());
    line.too_long = line.too_long || line.text.size() + part.size() > max_bytes;
    if (line.too_long) {
      line.text.clear();
    } else {
      line.text += part;
    }
    if (part.size() < searched.size()) {
      after_return_ = unread_[0] == '\r';
      unread_.remove_prefix(1);
      return line;
    }
  }
}

std::optional<LineReader::Line> LineReader::next_even_if_blank(size_t max_bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (!returned_.empty()) {
    Line line = std::move(returned_.front());
    returned_.pop_front();
    return line.text.size() > max_bytes ? Line{{}, line.number, true} : std::move(line);
  }
  auto line = read_line(max_bytes);
  if (!line) return line;
  std::string& text = line->text;
  if (line->number == 1 && (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0")))
    throw Error("{} is a workbook or a zip file; save it as CSV", name_);
  if (line->number == 1 && text.contains('\0'))
    throw Error("{} is not text, or is UTF-16 without a byte-order mark; save it as UTF-8", name_);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return line;
}

std::optional<LineReader::Line> LineReader::next(size_t max_bytes) {
  while (auto line = next_even_if_blank(max_bytes)) {
    // DOS programs end a file with Ctrl-Z.
    if (line->too_long || line->text.find_first_not_of(" \t\x1a") != std::string::npos) return line;
  }
  return std::nullopt;
}

std::string LineReader::where(const Line& line) const {
  return std::format("{}:{}", name_, line.number);
}

}  // namespace zouave
