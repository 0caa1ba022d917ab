// Embedding two million places takes most of an hour of one core. So each distractor takes the
// real embedding of its name, moved by the difference between two real namesakes.
#include <ATen/ATen.h>

#include <csignal>
#include <fstream>
#include <print>

#include "client.h"
#include "turns.h"
#include "zouave/base/environment.h"
#include "zouave/base/error.h"
#include "zouave/base/parallel.h"
#include "zouave/kb/place_files.h"
#include "zouave/link/place_index.h"
#include "zouave/link/tagging.h"
#include "zouave/nn/network.h"
#include "zouave/train/random.h"

namespace zouave::benchmark {
namespace {

using link::kEmbeddingWidth;

constexpr int64_t kPlaces = 2'000'000;
constexpr int kLocalNames = 30'000;

// The real places, then streets and schools named after some of them.
std::vector<kb::Place> named_places(const Workload& workload, train::Random& random) {
  std::vector<kb::Place> places =
      kb::read_places(std::vector<std::filesystem::path>{workload.gazetteer}).places;
  const size_t real = places.size();
  for (int i = 0; i < kLocalNames; ++i) {
    const auto [word, kind] = random.pick(std::array<std::pair<const char*, const char*>, 3>{
        {{"rue de ", "street"}, {"école ", "school"}, {"pont de ", "bridge"}}});
    kb::Place place = places[random.below(real)];
    place = {.id = std::format("local{}", i),
             .name = word + place.name,
             .kind = kind,
             .latitude = place.latitude,
             .longitude = place.longitude,
             .country = "ZZ"};
    place.description = kb::description_of(place, places[random.below(real)].name);
    places.push_back(place);
  }
  return places;
}

at::Tensor vectors_of(const link::Bundle& bundle, const kb::Catalog& catalog,
                      const link::PipelineOptions& options) {
  const link::Pipeline embeds_them(bundle, catalog, options);
  const kb::VectorIndex index(
      ArrayFile::open(link::place_index_path(bundle.encoder_hash, catalog, options)));
  std::vector<float> values(catalog.gazetteer.size() * kEmbeddingWidth);
  for (kb::PlaceIndex place = 0; place < catalog.gazetteer.size(); ++place)
    index.read_vector(place, std::span(values).subspan(place * kEmbeddingWidth));
  return at::tensor(values).view({-1, kEmbeddingWidth});
}

// Writes the gazetteer, and returns its vectors.
at::Tensor add_distractors(const std::vector<kb::Place>& named, const at::Tensor& vectors,
                           const std::filesystem::path& file, train::Random& random) {
  std::ofstream out(file);
  std::map<std::string, int64_t> last_with_name;
  std::vector<std::pair<int64_t, int64_t>> namesakes;
  for (int64_t i = 0; i < std::ssize(named); ++i) {
    out << kb::format_place(named[i]) << '\n';
    if (const auto [entry, is_new] = last_with_name.try_emplace(named[i].name, i); !is_new)
      namesakes.emplace_back(i, std::exchange(entry->second, i));
  }
  at::Tensor all = at::empty({kPlaces, kEmbeddingWidth});
  all.slice(0, 0, vectors.size(0)).copy_(vectors);
  const auto from = vectors.accessor<float, 2>();
  auto to = all.accessor<float, 2>();
  for (int64_t i = std::ssize(named); i < kPlaces; ++i) {
    // A few names are very common.
    const auto source =
        static_cast<int64_t>(named.size() - 1 - random.below(1 + random.below(named.size())));
    const kb::Place& near = named[random.below(named.size() - kLocalNames)];
    kb::Place place{.id = std::format("generated{}", i),
                    .name = named[source].name,
                    .kind = named[source].id.starts_with("local") ? named[source].kind : "hamlet",
                    .latitude = near.latitude,
                    .longitude = near.longitude,
                    .parent_id = near.id,
                    .country = near.country.empty() ? "ZZ" : near.country};
    place.description = kb::description_of(place, near.name);
    out << kb::format_place(place) << '\n';
    const auto [a, b] = random.pick(namesakes);
    for (int64_t k = 0; k < kEmbeddingWidth; ++k)
      to[i][k] = from[source][k] + from[a][k] - from[b][k];
  }
  return all.div_(all.norm(2, 1, true));
}

std::vector<float> mention_vectors(const link::Bundle& bundle, const kb::Catalog& catalog,
                                   Posts posts) {
  const nn::Network network(nn::read_safetensors(bundle.file(link::Bundle::kEncoderFile)),
                            bundle.config, {nn::Precision::kInt8});
  const text::Tokenizer tokenizer(bundle.file(link::Bundle::kTokenizerFile), bundle.vocabulary);
  std::vector<float> vectors;
  for (size_t i = 0; i < posts.size(); i += posts.size() / 1000) {
    const std::u32string post = text::decode(posts[i]);
    const text::Passage passage = tokenizer.read(post);
    nn::Batch batch;
    link::Inputs(tokenizer, catalog.gazetteer)
        .add_post(passage,
                  link::name_hints(passage, catalog.names.scan(passage.words), catalog.gazetteer),
                  batch);
    const link::PostStates states(network, batch);
    for (const link::Mention& mention :
         link::decode_mentions(post, passage, states.tag_scores(), {})) {
      if (link::is_place(mention.label))
        std::ranges::copy(states.embed({&mention.tokens, 1}), std::back_inserter(vectors));
    }
  }
  return vectors;
}

// A place that ties with the exact tenth counts as found.
double recall_at_10(const kb::VectorIndex& index, const at::Tensor& vectors,
                    const std::vector<float>& queries) {
  const auto found = index.search(queries, 10);
  std::vector<float> tenth;
  for (const at::Tensor& part : at::tensor(queries).view({-1, kEmbeddingWidth}).split(32))
    std::ranges::copy(nn::values_of(std::get<0>(at::linear(part, vectors).topk(10)).select(1, 9)),
                      std::back_inserter(tenth));
  double hits = 0;
  for (size_t i = 0; i < found.size(); ++i) {
    for (const kb::Neighbour& neighbour : found[i])
      hits += neighbour.similarity >= tenth[i] - 1e-6 ? 1 : 0;
  }
  return hits / static_cast<double>(10 * found.size());
}

}  // namespace

void measure_large_gazetteer(const Workload& workload) {
  const testing::TemporaryFolder folder;
  const std::filesystem::path file = folder / "places.jsonl";
  const auto bundle = link::Bundle::load(ZOUAVE_MODEL);
  {
    train::Random random(1, 0);
    const std::vector<kb::Place> named = named_places(workload, random);
    const at::Tensor vectors =
        add_distractors(named,
                        vectors_of(bundle, kb::Catalog(kb::Gazetteer(named)),
                                   {.cache = default_cache_folder(), .threads = usable_cores()}),
                        file, random);
    const auto catalog = kb::Catalog::load({&file, 1}, folder / "cache");
    if (catalog.gazetteer.size() != kPlaces) throw Error("some generated places were refused");
    const auto index = kb::VectorIndex::create(
        link::place_index_path(bundle.encoder_hash, catalog, {.cache = folder / "cache"}),
        {vectors.const_data_ptr<float>(), static_cast<size_t>(vectors.numel())},
        std::vector<uint64_t>(kPlaces), usable_cores());
    std::println("| share of the exact top 10 found | {:.3f} | |",
                 recall_at_10(index, vectors, mention_vectors(bundle, catalog, workload.posts)));
  }
  const Stopwatch starting;
  const testing::RunningServer large(
      {"--gazetteer", file, "--cache", folder / "cache", "--repeat-cache", "0"});
  const double start_s = starting.seconds();
  const testing::RunningServer usual(workload.flags());
  std::vector<Contestant> contestants;
  for (const testing::RunningServer* server : {&large, &usual}) {
    server->process.signal(SIGSTOP);
    contestants.push_back({"", server->process.id(), std::async(std::launch::async, [&, server] {
                             call_all(*server, workload.posts, workload.posts.size());
                           })});
  }
  take_turns(contestants);
  std::println("| start with a cached index | {:.2f} s | |", start_s);
  std::println("| `Locate` | {:.0f} posts/s | {:.2f} of that with the real places alone |",
               static_cast<double>(workload.posts.size()) / contestants[0].seconds,
               contestants[1].seconds / contestants[0].seconds);
  std::println("| the server's peak memory | {:.0f} MB | |", large.process.memory_mb("VmHWM"));
}

}  // namespace zouave::benchmark
