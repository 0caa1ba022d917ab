#include "wikipedia.h"

#include <re2/re2.h>

#include "zouave/base/download.h"
#include "zouave/base/error.h"
#include "zouave/records/html.h"

namespace zouave::ingest {
namespace {

using records::HtmlNode;
using records::text_at;

// "./Le_Teil#Histoire" gives "Le Teil".
std::string title_of(std::string_view href) {
  std::string title = url_decode(href.substr(2, href.find_first_of("#?") - 2));
  std::ranges::replace(title, '_', ' ');
  return title;
}

bool is_apparatus(const HtmlNode& node) {
  const std::string_view classes = node.attribute("class");
  return node.tag == "style" || node.attribute("id") == "coordinates" ||
         classes.contains("reference") || classes.contains("noprint");
}

void append_inline(const HtmlNode& node, const std::string& own_title, Document& paragraph) {
  if (is_apparatus(node)) return;
  const size_t begin = paragraph.text.size();
  for (const char32_t c : text::decode(node.tag == "br" ? " " : node.text))
    paragraph.text += text::is_space(c) ? U' ' : c;
  for (const HtmlNode& child : node.children) append_inline(child, own_title, paragraph);
  const std::string_view href = node.attribute("href");
  const bool is_link = node.attribute("rel") == "mw:WikiLink" && href.starts_with("./");
  if (is_link || node.tag == "b")
    paragraph.annotations.push_back(
        {{begin, paragraph.text.size()}, "", is_link ? title_of(href) : own_title});
}

// Infoboxes, banners and captions are in other elements, and are passed over.
void collect_paragraphs(const HtmlNode& node, Article& article) {
  for (const HtmlNode& child : node.children) {
    if (child.tag == "html" || child.tag == "body" || child.tag == "section")
      collect_paragraphs(child, article);
    if (child.tag != "p") continue;
    Document paragraph{.id =
                           std::format("{}#{}", article.titles[0], article.paragraphs.size() + 1)};
    append_inline(child, article.titles[0], paragraph);
    flatten_annotations(paragraph);
    if (std::ranges::any_of(paragraph.text, text::is_letter))
      article.paragraphs.push_back(std::move(paragraph));
  }
}

}  // namespace

std::string Article::first_sentence() const {
  static const RE2 kBrackets(R"(\s*(\([^()]*\)|\[[^\]]*\]))");
  if (paragraphs.empty()) return "";
  std::string plain = text::encode(paragraphs[0].text);
  RE2::GlobalReplace(&plain, kBrackets, "");
  const std::u32string characters = text::decode(plain);
  const std::vector<size_t> ends = sentence_ends(characters);
  return ends.empty() ? "" : text::trim(text::encode(characters.substr(0, ends[0])));
}

Article read_article(simdjson::dom::element record, ItemStore& store) {
  Article article{.id = text_at(record, "main_entity/identifier"),
                  .titles = {text_at(record, "name")}};
  if (article.titles[0].empty())
    throw BadRecord("the record has no \"name\", so it is not a Wikipedia page");
  if (article.id.empty()) article.id = store.id_with_title(article.titles[0]);
  for (const auto redirect : records::elements_at(record, "redirects"))
    article.titles.push_back(text_at(redirect, "name"));
  const std::string html = text_at(record, "article_body/html");
  collect_paragraphs(records::parse_html(std::string_view(html).substr(0, html.find("<h2"))),
                     article);
  return article;
}

}  // namespace zouave::ingest
