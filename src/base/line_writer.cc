#include "zouave/base/line_writer.h"

#include <zlib.h>

#include <iostream>

#include "zouave/base/error.h"
#include "zouave/base/files.h"

namespace zouave {
namespace {

// A gzip file may be any number of these.
std::string gzip_member(std::string& text) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

void write_lines(const std::filesystem::path& path,
                 const std::function<void(const LineSink&)>& produce) {
  constexpr size_t kChunkBytes = size_t{1} << 20;
  const auto write = [&](std::ostream& out) {
    std::string chunk;
    const auto flush = [&] {
      out << (path.extension() == ".gz" ? gzip_member(chunk) : chunk);
      chunk.clear();
    };
    produce([&](std::string_view line) {
      if (chunk.append(line).append("\n").size() >= kChunkBytes) flush();
    });
    flush();
  };
  if (path != "-") {
    replace_file(path, write);
    return;
  }
  write(std::cout);
  if (!std::cout.flush()) throw Error("cannot write to standard output");
}

}  // namespace zouave
