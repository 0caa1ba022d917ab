#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace zouave::records {

struct HtmlNode {
  std::string tag;   ///< Empty for text.
  std::string text;  ///< With its escapes undone.
  std::map<std::string, std::string, std::less<>> attributes;
  std::vector<HtmlNode> children;

  /// "" if it is absent.
  [[nodiscard]] std::string_view attribute(std::string_view name) const;
};

/// The tree of a page or a fragment in UTF-8. Throws BadRecord if it nests over 256 deep.
HtmlNode parse_html(std::string_view html);

/// What a fragment shows, with a line break for each paragraph and `<br>`.
std::string text_of_html(std::string_view html);

}  // namespace zouave::records
