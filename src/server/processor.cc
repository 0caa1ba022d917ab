#include "zouave/server/processor.h"

#include "zouave/io/messages.h"

namespace zouave::server {

Batcher::Processor processor_for(const link::Pipeline& pipeline) {
  return [&pipeline](std::span<const Item> items) {
    std::vector<link::Query> queries;
    for (const Item& item : items)
      queries.push_back({item.post->text(), io::options_of(*item.request)});
    const std::vector<link::Reading> readings = pipeline.locate(queries);
    std::vector<v1::Result> results;
    for (size_t i = 0; i < items.size(); ++i) {
      results.push_back(io::result_of(items[i].post->id(), readings[i], pipeline.gazetteer(),
                                      items[i].request->candidates()));
    }
    return results;
  };
}

}  // namespace zouave::server
