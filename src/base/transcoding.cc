#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <utility>

#include "zouave/base/byte_source.h"

namespace zouave {
namespace {

class Transcoder final : public ByteSource {
 public:
  explicit Transcoder(std::unique_ptr<ByteSource> bytes) : bytes_(std::move(bytes)) {}

  std::string_view read_some() override {
    while (true) {
      const std::string_view input = bytes_->read_some();
      if (std::exchange(is_first_, false)) choose_converter(input);
      if (input.empty() || !converter_.isValid()) return input;
      if (convert(input); !output_.empty()) return output_;
    }
  }

 private:
  void choose_converter(std::string_view start) {
    UErrorCode status = U_ZERO_ERROR;
    const char* name = ucnv_detectUnicodeSignature(start.data(), static_cast<int32_t>(start.size()),
                                                   nullptr, &status);
    const std::string_view form = name != nullptr ? name : "";
    if (form.starts_with("UTF-16") || form.starts_with("UTF-32"))
      converter_.adoptInstead(ucnv_open(name, &status));
  }

  void convert(std::string_view input) {
    UErrorCode status = U_ZERO_ERROR;
    if (!utf8_.isValid()) utf8_.adoptInstead(ucnv_open("UTF-8", &status));
    output_.resize(2 * input.size() + 16);
    char* target = output_.data();
    const char* source = input.data();
    ucnv_convertEx(utf8_.getAlias(), converter_.getAlias(), &target, target + output_.size(),
                   &source, source + input.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                   pivot_.data() + pivot_.size(), 0, 0, &status);
    output_.resize(static_cast<size_t>(target - output_.data()));
  }

  std::unique_ptr<ByteSource> bytes_;
  bool is_first_ = true;
  icu::LocalUConverterPointer converter_;
  icu::LocalUConverterPointer utf8_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
  std::string output_;
};

}  // namespace

std::unique_ptr<ByteSource> as_utf8(std::unique_ptr<ByteSource> bytes) {
  return std::make_unique<Transcoder>(std::move(bytes));
}

std::string from_windows_1252(std::string_view bytes) {
  std::string utf8;
  return icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), "windows-1252")
      .toUTF8String(utf8);
}

}  // namespace zouave
