#include "zouave/link/explanation.h"

#include "zouave/base/error.h"
#include "zouave/kb/report.h"

namespace zouave::link {
namespace {

std::string verdict_on(const Mention& mention, const kb::Gazetteer& gazetteer,
                       float min_confidence) {
  if (mention.place) return "links to " + kb::summary_of(gazetteer, *mention.place);
  if (mention.candidates.empty()) return "is not read as a place";
  const std::string within =
      mention.within ? "; it is within " + kb::summary_of(gazetteer, *mention.within) : "";
  if (mention.candidates[0].probability >= min_confidence)
    return "has no place: the post does not name the town of the best candidate" + within;
  return std::format("has no place: no candidate reaches {}{}", min_confidence, within);
}

}  // namespace

void explain(const Pipeline& pipeline, const Query& post, std::ostream& out) {
  constexpr size_t kMaxShown = 5;
  const Reading reading = pipeline.locate({&post, 1})[0];
  if (!reading.error.empty()) throw Error("{}", reading.error);
  out << std::format("In \"{}\":\n", text::printable(post.text));
  if (reading.mentions.empty()) out << "  the tagger finds no mention\n";
  for (const Mention& mention : reading.mentions) {
    out << std::format("  \"{}\" ({}) {}\n", text::printable(mention.text), name_of(mention.label),
                       verdict_on(mention, pipeline.gazetteer(), post.options.min_confidence));
    for (const Candidate& candidate :
         std::span(mention.candidates).first(std::min(mention.candidates.size(), kMaxShown))) {
      out << std::format("    {:.2f}  {:<16} similarity {:5.2f}  {}\n", candidate.probability,
                         candidate.name ? name_of(candidate.name->form) : "embedding only",
                         candidate.similarity,
                         kb::summary_of(pipeline.gazetteer(), candidate.place));
    }
  }
}

}  // namespace zouave::link
