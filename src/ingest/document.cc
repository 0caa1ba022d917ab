#include "document.h"

#include <unicode/brkiter.h>

#include <algorithm>
#include <format>
#include <memory>

#include "zouave/base/error.h"

namespace zouave::ingest {

std::vector<size_t> sentence_ends(std::u32string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  // With "ss=standard", "M." ends no sentence.
  thread_local const std::unique_ptr<icu::BreakIterator> kBreaks(
      icu::BreakIterator::createSentenceInstance(icu::Locale("fr@ss=standard"), status));
  if (!kBreaks) throw Error("ICU lacks its rules for sentences");
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text::encode(text));
  kBreaks->setText(units);
  std::vector<size_t> ends;
  size_t count = 0;
  for (int32_t begin = 0, end = 0; (end = kBreaks->next()) != icu::BreakIterator::DONE; begin = end)
    ends.push_back(count += static_cast<size_t>(units.countChar32(begin, end - begin)));
  return ends;
}

void flatten_annotations(Document& document) {
  for (Annotation& annotation : document.annotations) {
    auto& [begin, end] = annotation.span;
    while (begin < end && text::is_space(document.text[begin])) ++begin;
    while (begin < end && text::is_space(document.text[end - 1])) --end;
  }
  std::ranges::stable_sort(document.annotations, {}, [](const Annotation& annotation) {
    return std::pair(annotation.span.begin, SIZE_MAX - annotation.span.end);
  });
  std::vector<Annotation> kept;
  for (Annotation& annotation : document.annotations) {
    if (annotation.span.size() > 0 &&
        (kept.empty() || kept.back().span.end <= annotation.span.begin))
      kept.push_back(std::move(annotation));
  }
  document.annotations = std::move(kept);
}

std::vector<Document> cut_into_posts(const Document& document) {
  constexpr size_t kUsualCharacters = 160;
  constexpr size_t kWholeCharacters = 500;
  if (document.text.size() <= kWholeCharacters) return {document};
  std::vector<Document> posts;
  size_t begin = 0;
  auto first = document.annotations.begin();
  for (const size_t end : sentence_ends(document.text)) {
    const auto last = std::find_if(first, document.annotations.end(),
                                   [&](const Annotation& each) { return each.span.begin >= end; });
    const bool cuts_annotation = last != first && (last - 1)->span.end > end;
    if (cuts_annotation || (end - begin < kUsualCharacters && end < document.text.size())) continue;
    Document& post =
        posts.emplace_back(std::format("{}-{}", document.id, posts.size() + 1),
                           document.text.substr(begin, end - begin), std::vector(first, last));
    for (Annotation& annotation : post.annotations)
      annotation.span = {annotation.span.begin - begin, annotation.span.end - begin};
    while (!post.text.empty() && text::is_space(post.text.back())) post.text.pop_back();
    begin = end;
    first = last;
  }
  return posts;
}

}  // namespace zouave::ingest
