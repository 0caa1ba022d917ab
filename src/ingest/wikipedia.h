#pragma once

#include "document.h"
#include "item_store.h"

namespace zouave::ingest {

/// The first section of a page of a Wikipedia Enterprise HTML dump.
struct Article {
  std::string id;                   ///< Its item, or "".
  std::vector<std::string> titles;  ///< Its own, then its redirects.
  /// Their annotations are the links and the subject in bold, with a page's title as `entity`.
  std::vector<Document> paragraphs;

  /// Without what it has in brackets.
  [[nodiscard]] std::string first_sentence() const;
};

/// Throws BadRecord if the record is not a page.
Article read_article(simdjson::dom::element record, ItemStore& store);

}  // namespace zouave::ingest
