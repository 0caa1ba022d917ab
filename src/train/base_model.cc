#include "zouave/train/base_model.h"

#include <ATen/ATen.h>
#include <sentencepiece_model.pb.h>

#include <numeric>

#include "zouave/base/download.h"
#include "zouave/base/environment.h"
#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/base/json.h"
#include "zouave/link/inputs.h"
#include "zouave/nn/pretrained.h"
#include "zouave/nn/quantize.h"

namespace zouave::train {
namespace {

text::Vocabulary vocabulary_of(const std::string& model_type) {
  if (model_type == "camembert") return {.piece_offset = 4, .unknown = 3, .begin = 5, .end = 6};
  if (model_type == "xlm-roberta") return {.piece_offset = 1, .unknown = 3, .begin = 0, .end = 2};
  throw Error("a base model must be camembert or xlm-roberta, not {}", model_type);
}

}  // namespace

BaseModel BaseModel::load(const std::string& source, const std::filesystem::path& cache,
                          int64_t layers) {
  const auto file = [&](const char* name) {
    if (std::filesystem::is_directory(source)) return std::filesystem::path(source) / name;
    const std::string hub = environment_value("HF_ENDPOINT").value_or("https://huggingface.co");
    auto path = cache / "hub" / source / name;
    download_once(std::format("{}/{}/resolve/main/{}", hub, source, name), path);
    return path;
  };
  const auto config = parse_json(read_file(file("config.json")));
  const text::Vocabulary vocabulary = vocabulary_of(config.value("model_type", "unknown"));
  const MappedFile checkpoint(file("model.safetensors"));
  return {.name = source,
          .config = {layers, config.at("num_attention_heads"), config.at("layer_norm_eps")},
          .vocabulary = vocabulary,
          .tokenizer = read_file(file("sentencepiece.bpe.model")),
          .weights = nn::import_roberta(nn::view_safetensors(checkpoint.bytes()), layers,
                                        link::hint::kCount)};
}

BaseModel BaseModel::from_bundle(const link::Bundle& bundle) {
  return {.name = bundle.base_model,
          .config = bundle.config,
          .vocabulary = bundle.vocabulary,
          .tokenizer = bundle.file(link::Bundle::kTokenizerFile),
          .weights = nn::with_float_matrices(
              nn::read_safetensors(bundle.file(link::Bundle::kEncoderFile)))};
}

void BaseModel::cut_vocabulary(const std::vector<std::u32string>& texts, size_t max_pieces) {
  constexpr int64_t kSpecialPieces = 3;  // <unk>, <s>, </s>
  constexpr char32_t kEndOfLatin = 0x180;
  sentencepiece::ModelProto model;
  if (!model.ParseFromString(tokenizer)) throw Error("the base model's tokenizer is damaged");
  if (std::cmp_less_equal(model.pieces_size(), max_pieces)) return;

  std::vector<int64_t> uses(model.pieces_size());
  const text::Tokenizer whole(tokenizer, {});
  for (const std::u32string& text : texts) {
    for (const text::Token& token : whole.read(text).tokens) ++uses[token.id];
  }
  // Every Latin letter stays, so that any French word can still be spelled.
  for (int piece = 0; piece < model.pieces_size(); ++piece) {
    const std::u32string spelling = text::decode(model.pieces(piece).piece());
    if (piece < kSpecialPieces || (spelling.size() == 1 && spelling[0] < kEndOfLatin))
      uses[piece] = INT64_MAX;
  }
  std::vector<int64_t> kept(uses.size());
  std::ranges::iota(kept, 0);
  std::ranges::stable_sort(kept, std::greater(), [&](int64_t piece) { return uses[piece]; });
  kept.resize(max_pieces);
  std::ranges::sort(kept);

  sentencepiece::ModelProto cut = model;
  cut.clear_pieces();
  cut.clear_self_test_data();
  for (const int64_t piece : kept) *cut.add_pieces() = model.pieces(static_cast<int>(piece));
  tokenizer = cut.SerializeAsString();

  for (int64_t& piece : kept) piece += vocabulary.piece_offset;
  std::ranges::copy(std::array{vocabulary.unknown, vocabulary.begin, vocabulary.end}, kept.begin());
  weights["words.weight"] = weights["words.weight"].index_select(0, at::tensor(kept));
  vocabulary = {};
}

}  // namespace zouave::train
