#include "zouave/records/html.h"

#include <libxml/HTMLparser.h>

#include <memory>

#include "zouave/base/error.h"

namespace zouave::records {
namespace {

std::string string_of(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

void add_children(const xmlNode* first, HtmlNode& parent) {
  for (const xmlNode* node = first; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE) parent.children.push_back({.text = string_of(node->content)});
    if (node->type != XML_ELEMENT_NODE) continue;
    HtmlNode& element = parent.children.emplace_back(string_of(node->name));
    for (const xmlAttr* each = node->properties; each != nullptr; each = each->next) {
      element.attributes[string_of(each->name)] =
          each->children != nullptr ? string_of(each->children->content) : "";
    }
    add_children(node->children, element);
  }
}

void append_text(const HtmlNode& node, std::string& out) {
  if (node.tag == "br" || (!out.empty() && (node.tag == "p" || node.tag == "li"))) out += '\n';
  out += node.text;
  for (const HtmlNode& child : node.children) append_text(child, out);
}

}  // namespace

std::string_view HtmlNode::attribute(std::string_view name) const {
  const auto found = attributes.find(name);
  return found == attributes.end() ? std::string_view() : found->second;
}

HtmlNode parse_html(std::string_view html) {
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(htmlNewParserCtxt(),
                                                                              htmlFreeParserCtxt);
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      htmlCtxtReadMemory(parser.get(), html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                         HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET),
      xmlFreeDoc);
  if (const xmlError* fault = xmlCtxtGetLastError(parser.get());
      fault != nullptr && fault->code == XML_ERR_RESOURCE_LIMIT) {
    throw BadRecord("the HTML nests too deeply");
  }
  HtmlNode root{.tag = "document"};
  if (document) add_children(document->children, root);
  return root;
}

std::string text_of_html(std::string_view html) {
  std::string text;
  append_text(parse_html(html), text);
  return text;
}

}  // namespace zouave::records
