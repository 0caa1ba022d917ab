#include "zouave/io/networks.h"

#include "zouave/base/error.h"
#include "zouave/records/html.h"

namespace zouave::io {
namespace {

using records::elements_at;
using records::find;
using records::text_at;
using simdjson::dom::element;

std::optional<std::string> first_of(element record, std::initializer_list<std::string_view> paths) {
  for (const std::string_view path : paths) {
    if (const auto value = find(record, path); value && (value->is_string() || value->is_number()))
      return text_at(*value, "");
  }
  return std::nullopt;
}

// X in both versions, Mastodon, and this API's own posts. A repost has its original's whole text.
v1::Post status_from(element status, std::optional<element> original = std::nullopt) {
  for (const char* key : {"retweeted_status", "reblog"}) {
    if (const auto inner = find(status, key); inner && inner->is_object()) original = inner;
  }
  const element source = original.value_or(status);
  v1::Post post;
  post.set_id(first_of(status, {"id_str", "id", "uri"}).value_or(""));
  post.set_created_at(
      first_of(status, {"created_at", "createdAt", "record/createdAt", "date", "timestamp"})
          .value_or(""));
  const auto flag = find(status, "is_repost");
  post.set_is_repost(original || (flag && simdjson::minify(*flag) == "true"));
  if (const auto text =
          first_of(source, {"note_tweet/text", "note_post/text", "extended_tweet/full_text",
                            "full_text", "text", "texte", "record/text"})) {
    post.set_text(*text);
  } else if (const auto content = first_of(source, {"content"})) {
    post.set_text(content->starts_with('<') ? records::text_of_html(*content) : *content);
  }
  return post;
}

// Version 2 of X's API keeps the originals of retweets apart.
std::optional<element> original_of(element tweet, element page) {
  for (const std::string kind : {"tweets", "posts"}) {
    for (const element reference : elements_at(tweet, "referenced_" + kind)) {
      const std::string type = text_at(reference, "type");
      if (type != "retweeted" && type != "reposted") continue;
      for (const element included : elements_at(page, "includes/" + kind)) {
        if (text_at(included, "id") == text_at(reference, "id")) return included;
      }
    }
  }
  return std::nullopt;
}

std::vector<v1::Post> jetstream_posts(element event, element commit) {
  const std::string collection = text_at(commit, "collection");
  if (!find(commit, "record/text") || (!collection.empty() && collection != "app.bsky.feed.post"))
    return {};
  v1::Post post = status_from(commit);
  post.set_id(
      std::format("at://{}/{}/{}", text_at(event, "did"), collection, text_at(commit, "rkey")));
  return {post};
}

}  // namespace

std::vector<v1::Post> posts_in(element record) {
  if (v1::Post post = status_from(record); post.has_text()) return {post};
  if (find(record, "did")) return jetstream_posts(record, find(record, "commit").value_or(record));
  if (const auto payload = find(record, "payload")) {
    if (payload->is_object()) return jetstream_posts(*payload, *payload);
    // Mastodon's stream holds each status as a string.
    simdjson::dom::parser parser;
    element status;
    if (text_at(record, "event") != "update") return {};
    if (parser.parse(text_at(*payload, "")).get(status) == simdjson::SUCCESS)
      return {status_from(status)};
  }
  for (const char* key : {"data", "statuses", "posts"}) {
    const auto page = find(record, key);
    if (!page) continue;
    std::vector<v1::Post> posts;
    for (const element tweet : page->is_array() ? elements_at(*page, "") : std::vector{*page})
      posts.push_back(status_from(tweet, original_of(tweet, record)));
    return posts;
  }
  if (find(record, "delete/status") || find(record, "limit/track") ||
      find(record, "meta/result_count"))
    return {};
  return {status_from(record)};
}

v1::LocateRequest request_in(std::string_view json) {
  simdjson::dom::parser parser;
  element record;
  if (const auto failure = parser.parse(simdjson::padded_string(json)).get(record))
    throw Error("not JSON ({})", simdjson::error_message(failure));
  v1::LocateRequest request;
  for (v1::Post& post : posts_in(record)) {
    if (!post.has_text()) throw Error("the record has no \"text\" string");
    *request.add_posts() = std::move(post);
  }
  request.set_feed(text_at(record, "feed"));
  if (const auto value = find(record, "min_confidence"))
    request.set_min_confidence(static_cast<float>(records::number_at(*value, "").value_or(NAN)));
  return request;
}

v1::Post post_from(records::Fields fields) {
  v1::Post post;
  post.set_id(fields["id"]);
  post.set_text(fields["text"]);
  const std::string& date = fields["created_at"];
  const std::string& clock = fields["clock"];
  post.set_created_at(date.empty() || clock.empty() ? date + clock : date + " " + clock);
  return post;
}

}  // namespace zouave::io
