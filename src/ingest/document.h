#pragma once

#include <optional>
#include <string>
#include <vector>

#include "zouave/text/unicode.h"

namespace zouave::ingest {

struct Annotation {
  text::Span span;
  std::string label;                  ///< The corpus's own.
  std::optional<std::string> entity;  ///< Empty if the corpus says that there is none.
};

/// A labelled text of any length.
struct Document {
  std::string id;
  std::u32string text;
  std::vector<Annotation> annotations;
};

/// Where each sentence of a French text ends.
std::vector<size_t> sentence_ends(std::u32string_view text);

/// Keeps the outermost of annotations that overlap, in order, without spaces at their ends.
void flatten_annotations(Document& document);

/// Cuts a flattened document into texts about as long as posts, never inside an annotation.
std::vector<Document> cut_into_posts(const Document& document);

}  // namespace zouave::ingest
