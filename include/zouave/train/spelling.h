#pragma once

#include "zouave/kb/place.h"
#include "zouave/train/corpus.h"
#include "zouave/train/random.h"

namespace zouave::train {

/// The post with its text rewritten piece by piece: each mention, which `rewrite` is given and may
/// change, and each stretch between them, for which it is given null.
template <typename Rewrite>
LabelledPost rewritten(const LabelledPost& post, Rewrite rewrite) {
  LabelledPost out{.id = post.id};
  size_t done = 0;
  const auto copy_until = [&](size_t end, GoldMention* mention) {
    out.text += text::decode(
        rewrite(text::encode(std::u32string_view(post.text).substr(done, end - done)), mention));
    done = end;
  };
  for (GoldMention mention : post.mentions) {
    copy_until(mention.span.begin, nullptr);
    const size_t begin = out.text.size();
    copy_until(mention.span.end, &mention);
    mention.span = {begin, out.text.size()};
    out.mentions.push_back(mention);
  }
  copy_until(post.text.size(), nullptr);
  return out;
}

/// The post in lower case without accents.
LabelledPost flattened(const LabelledPost& post);

/// The post as someone in a hurry might type it.
LabelledPost degraded(const LabelledPost& post, Random& random);

/// The place's name, now and then shortened or mistyped.
std::string casual_name(const kb::PlaceView& place, Random& random);

}  // namespace zouave::train
