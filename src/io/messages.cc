#include "zouave/io/messages.h"

#include <cmath>

#include "zouave/base/error.h"

namespace zouave::io {
void write_concept(const link::Concept& hazard, v1::Concept& out) {
  out.set_wikidata_id(hazard.wikidata_id);
  out.set_name(hazard.name);
}

void write_place(kb::PlaceIndex index, const kb::Gazetteer& gazetteer, v1::Place& out) {
  const kb::PlaceView place = gazetteer[index];
  out.set_id(place.id);
  out.set_wikidata_id(kb::wikidata_id(place.id));
  out.set_name(place.name);
  out.set_kind(place.kind);
  out.set_latitude(place.latitude);
  out.set_longitude(place.longitude);
  out.set_radius_km(place.radius_km);
  if (!place.insee.empty()) out.set_insee(place.insee);
  for (const kb::PlaceIndex ancestor : gazetteer.ancestors(index)) {
    v1::Parent& parent = *out.add_parents();
    parent.set_id(gazetteer[ancestor].id);
    parent.set_name(gazetteer[ancestor].name);
  }
}

namespace {

void write_mention(const link::Mention& mention, const kb::Gazetteer& gazetteer,
                   size_t candidate_count, v1::Mention& out) {
  out.set_text(mention.text);
  out.set_start(static_cast<uint32_t>(mention.span.begin));
  out.set_end(static_cast<uint32_t>(mention.span.end));
  out.set_label(static_cast<v1::Label>(v1::GEOLOC + static_cast<int>(mention.label)));
  if (mention.place) {
    out.set_confidence(mention.candidates[0].probability);
    write_place(*mention.place, gazetteer, *out.mutable_place());
  }
  for (size_t i = 0; i < std::min(candidate_count, mention.candidates.size()); ++i) {
    v1::Candidate& candidate = *out.add_candidates();
    write_place(mention.candidates[i].place, gazetteer, *candidate.mutable_place());
    candidate.set_score(mention.candidates[i].probability);
  }
  if (mention.within) write_place(*mention.within, gazetteer, *out.mutable_within());
  if (mention.hazard) write_concept(*mention.hazard, *out.mutable_concept_());
}

}  // namespace

void check_request(const v1::LocateRequest& request) {
  if (request.posts_size() > kMaxPostsPerRequest) {
    throw Error("the request has {} posts; the limit is {}", request.posts_size(),
                kMaxPostsPerRequest);
  }
  if (request.candidates() > link::kTopCandidates)
    throw Error("candidates must be from 0 to {}", link::kTopCandidates);
  check_confidence(request.min_confidence());
}

void check_confidence(float min_confidence) {
  if (std::isnan(min_confidence) || min_confidence < 0 || min_confidence > 1)
    throw Error("min_confidence must be from 0 to 1");
}

link::QueryOptions options_of(const v1::LocateRequest& request) {
  return {.rerank = static_cast<link::Rerank>(request.rerank()),
          .min_confidence = request.min_confidence(),
          .name_lookup = request.name_lookup()};
}

v1::Result result_of(const std::string& id, const link::Reading& reading,
                     const kb::Gazetteer& gazetteer, size_t candidate_count) {
  v1::Result result;
  result.set_id(id);
  if (!reading.error.empty()) result.set_error(reading.error);
  for (const link::Mention& mention : reading.mentions)
    write_mention(mention, gazetteer, candidate_count, *result.add_mentions());
  return result;
}

}  // namespace zouave::io
