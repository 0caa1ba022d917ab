#include "zouave/train/corpus.h"

#include <algorithm>

#include "zouave/base/error.h"
#include "zouave/base/files.h"
#include "zouave/base/json.h"
#include "zouave/base/line_reader.h"

namespace zouave::train {
namespace {

GoldMention parse_mention(const nlohmann::json& json) {
  const std::string name = json.at("label");
  const auto label = link::label_named(name);
  if (!label) throw Error("unknown label {}", name);
  GoldMention mention{.span = {json.value<size_t>("start", 0), json.at("end")}, .label = *label};
  if (json.contains("entity"))
    mention.entity = json["entity"].is_null() ? "" : json["entity"].get<std::string>();
  return mention;
}

LabelledPost parse_post(const nlohmann::json& json) {
  LabelledPost post{.id = json.value("id", ""),
                    .text = text::decode(json.at("text").get<std::string>())};
  for (const auto& mention : json.at("mentions")) post.mentions.push_back(parse_mention(mention));
  std::ranges::sort(post.mentions, {}, &GoldMention::span);
  size_t previous_end = 0;
  for (const GoldMention& mention : post.mentions) {
    const auto [begin, end] = mention.span;
    if (begin < previous_end || begin >= end || end > post.text.size()) {
      throw Error("the mention from {} to {} is empty, outside the text or over another", begin,
                  end);
    }
    previous_end = end;
  }
  return post;
}

}  // namespace

std::vector<LabelledPost> read_labelled_posts(const std::vector<std::filesystem::path>& files) {
  std::vector<LabelledPost> posts;
  for (const auto& file : files) {
    LineReader reader(file);
    while (const auto line = reader.next()) {
      try {
        posts.push_back(parse_post(parse_json(line->text)));
      } catch (const std::exception& fault) {
        throw Error("{}: {}", reader.where(*line), fault.what());
      }
    }
  }
  return posts;
}

bool is_held_out(const LabelledPost& post) {
  return std::stoul(sha256(text::encode(post.text)).substr(0, 8), nullptr, 16) % 10 == 0;
}

}  // namespace zouave::train
