#include "zouave/io/post_reader.h"

#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/io/times.h"

namespace zouave::testing {
namespace {

// Each post as "id|time|text", with "RT" for a repost, or its error.
std::vector<std::string> read(std::string_view content, const std::string& name = "posts") {
  const TemporaryFolder folder;
  io::PostReader reader(folder.with(name, content));
  std::vector<std::string> shown;
  while (const auto record = reader.next()) {
    const v1::Post& post = record->post;
    shown.push_back(!record->error.empty()
                        ? record->where.substr(record->where.rfind('/') + 1) + ": " + record->error
                        : std::format("{}|{}|{}{}", post.id(), post.created_at(),
                                      post.is_repost() ? "RT " : "", post.text()));
  }
  return shown;
}

TEST(PostReader, ReadsBothVersionsOfXsApi) {
  EXPECT_THAT(
      read(
          R"({"id":1.19e18,"id_str":"1193844000000000001","text":"cou…","extended_tweet":{"full_text":"entier"}}
{"id_str":"2","created_at":"d","text":"RT @a: cou…","retweeted_status":{"full_text":"original"}}
{"delete":{"status":{"id_str":"3"}}}
{"data":{"id":"4","text":"cou…","note_tweet":{"text":"long"}},"matching_rules":[]}
{"data":[{"id":"5","text":"RT @a: cou…","referenced_tweets":[{"type":"retweeted","id":"9"}]},{"id":"6","text":"","note_post":{"text":"b"}}],"includes":{"tweets":[{"id":"9","text":"a"}]}}
{"meta":{"result_count":0}}
{"statuses":[{"id":18446744073709551615,"full_text":"c"}]}
{"errors":[]})"),
      ElementsAre("1193844000000000001||entier", "2|d|RT original", "4||long", "5||RT a", "6||b",
                  "18446744073709551615||c", "posts:8: the record has no \"text\" string"));
}

TEST(PostReader, ReadsJetstreamAndSkipsWhatIsNoPost) {
  EXPECT_THAT(
      read(
          R"({"did":"d","commit":{"collection":"app.bsky.feed.post","rkey":"1","record":{"text":"a","createdAt":"t"}}}
{"did":"d","commit":{"operation":"delete","collection":"app.bsky.feed.post","rkey":"1"}}
{"did":"d","kind":"identity","identity":{}}
{"payload":{"did":"d","collection":"app.bsky.feed.post","rkey":"2","record":{"text":"b"}}})"),
      ElementsAre("at://d/app.bsky.feed.post/1|t|a", "at://d/app.bsky.feed.post/2||b"));
}

TEST(PostReader, ReadsMastodonsHtml) {
  EXPECT_THAT(read(R"([
    {"id":"1","content":"","reblog":{"content":"<p>L&#39;eau <a href=\"x\">#<span>Aude</span></a></p><p>a<br>b</p>"}},
    {"id":"2","reblog":null,"content":"<p><a><span class=\"invisible\">https://</span><span>example.org/Ly</span><span>on</span></a></p>"}])"),
              ElementsAre("1||RT L'eau #Aude\na\nb", "2||https://example.org/Lyon"));
  std::string nested;
  for (int i = 0; i < 50'000; ++i) nested += "<div>";
  EXPECT_THAT(read(R"({"content":")" + nested + "Lyon\"}"),
              ElementsAre(HasSubstr("nests too deeply")));
}

TEST(PostReader, ReadsTablesAndIndentedJson) {
  for (const char* name : {"posts.CSV", "posts"}) {
    EXPECT_THAT(read("Export\r\n\r\nID;Date;Heure;Texte\r\n007;11/11/2019;11:52;\"Al\xE8s "
                     ";\r\n\"\"oui\"\"\"\r\n;;;\r\n",
                     name),
                ElementsAre("007|11/11/2019 11:52|Alès ;\n\"oui\""));
  }
  EXPECT_THAT(read("{\n \"text\": \"a\"\n}\n{\n \"text\": \"b\"\n}"), ElementsAre("1||a", "2||b"));
  EXPECT_THAT(read("Texte voté, date fixée, date tenue"),
              ElementsAre("1||Texte voté, date fixée, date tenue"));
  EXPECT_THAT(read("Oui, message\r[Direct] b"), ElementsAre("1||Oui, message", "2||[Direct] b"));
}

TEST(PostReader, NamesWhatItCannotRead) {
  EXPECT_THAT(error_from([] { read("a;b\n1;2", "posts.csv"); }), HasSubstr("no column named text"));
  EXPECT_THAT(error_from([] { read("[\n{\"text\": \"a\"},\n"); }), HasSubstr("not valid JSON"));
  EXPECT_THAT(error_from([] { read(std::string("L\0y\0", 4)); }), HasSubstr("UTF-16"));
  EXPECT_THAT(read("{\"text\":\"a\",\n{\"text\":\"b\"}\n"),
              ElementsAre(HasSubstr("posts:1: not a JSON"), "2||b"));
  EXPECT_THAT(read(std::string(2 << 20, 'a') + "\nb"),
              ElementsAre(HasSubstr("the line is over"), "2||b"));
}

TEST(Times, AreReadInEachUsualSpellingOrRefused) {
  for (const char* written :
       {"2019-11-13T10:52:00Z", "2019-11-13T11:52:00.000+01:00", "2019-11-13 10:52:00 UTC",
        "2019-11-13 11:52:00+0100", "Wed Nov 13 10:52:00 +0000 2019",
        "Wed, 13 Nov 2019 10:52:00 GMT", "1573642320", "1573642320000"}) {
    EXPECT_EQ(io::format_time(io::parse_time(written)), "2019-11-13T10:52:00Z") << written;
  }
  EXPECT_EQ(io::parse_time("13/11/2019 14h05"), io::parse_time("11/13/2019 2:05 PM"));
  EXPECT_EQ(io::parse_time("05/11/2019", "%d/%m/%Y"), io::parse_time("2019-11-05"));
  EXPECT_THAT(error_from([] { io::parse_time("05/11/2019"); }), HasSubstr("--date-format"));
  for (const char* written : {"43782,45", "infinite-future", "13/11/19", "2019-02-30"})
    EXPECT_THAT(error_from([&] { io::parse_time(written); }), HasSubstr("is not a date"))
        << written;
}

}  // namespace
}  // namespace zouave::testing
