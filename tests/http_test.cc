#include <grpcpp/grpcpp.h>
#include <httplib.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "support/fixtures.h"
#include "support/process.h"

namespace zouave::testing {
namespace {

constexpr const char* kPost = R"({"feed": "é f", "posts": [{"id": "1", "text": "Séisme à Lyon"}]})";

class Http : public ::testing::Test {
 protected:
  nlohmann::json get(const std::string& path) {
    return nlohmann::json::parse(client.Get(path)->body);
  }

  RunningServer server{small_engine_flags()};
  httplib::Client client{server.process.wait_for_line("JSON API are at ")};
};

TEST_F(Http, AnswersTheSameMessagesAsJson) {
  const auto answer =
      nlohmann::json::parse(client.Post("/v1/locate", kPost, "application/json")->body);
  EXPECT_EQ(answer["results"][0]["mentions"][1]["place"]["wikidata_id"], "Q456");
  EXPECT_EQ(get("/v1/situation?feed=%C3%A9+f&min_confidence=0.9")["places"][0]["posts"], 1);
  EXPECT_EQ(get("/v1/feeds")["feeds"][0], "é f");
  EXPECT_EQ(client.Delete("/v1/feeds?feed=%C3%A9+f")->body, R"({"feeds":[]})");
  EXPECT_EQ(get("/v1/info")["precision"], "int8");
  const auto description = get("/openapi.json");
  EXPECT_EQ(description["paths"]["/v1/locate"]["post"]["operationId"], "Locate");
  EXPECT_EQ(description["components"]["schemas"]["Mention"]["properties"]["start"]["type"],
            "integer");
}

TEST_F(Http, SaysWhatIsWrongWithARequest) {
  const auto status_of = [&](const std::string& body) {
    return client.Post("/v1/locate", body, "application/json")->status;
  };
  EXPECT_EQ(status_of("{\"posts\": \xFF"), 400);
  EXPECT_EQ(status_of(std::string(100'000, '[')), 400);
  EXPECT_EQ(status_of(std::string(17 << 20, ' ')), 413);
  EXPECT_THAT(get("/v1/situation?feed=f&since=hier")["error"].get<std::string>(),
              HasSubstr("is not a date"));
  EXPECT_THAT(get("/v1/watch")["error"].get<std::string>(), HasSubstr("needs a name"));
  EXPECT_EQ(client.Get("/missing.js")->status, 404);
}

TEST_F(Http, RefusesPagesOfOtherOrigins) {
  EXPECT_EQ(
      client.Post("/v1/locate", {{"Origin", "https://example.org"}}, kPost, "text/plain")->status,
      403);
  EXPECT_EQ(client.Get("/v1/feeds", {{"Host", "example.org"}})->status, 403);
  EXPECT_EQ(client.Get("/v1/feeds", {{"Sec-Fetch-Site", "cross-site"}})->status, 403);
  EXPECT_THAT(get("/v1/feeds")["feeds"], IsEmpty());
}

TEST_F(Http, WatchersGetEachChangeAndDoNotHoldUpAShutdown) {
  grpc::ClientContext context;
  v1::SituationRequest request;
  request.set_feed("é f");
  const auto stream = server.stub->WatchSituation(&context, request);
  v1::Situation situation;
  ASSERT_TRUE(stream->Read(&situation));
  EXPECT_EQ(situation.posts(), 0);

  std::string events;
  httplib::Client watcher(server.process.wait_for_line("JSON API are at "));
  watcher.Get("/v1/watch?feed=%C3%A9+f", [&](const char* bytes, size_t count) {
    if (events.empty()) client.Post("/v1/locate", kPost, "application/json");
    return !events.append(bytes, count).contains("Q456");
  });
  EXPECT_THAT(events,
              AllOf(::testing::StartsWith("data: {"), HasSubstr("\n\ndata: "), HasSubstr("Q456")));
  while (situation.posts() == 0) ASSERT_TRUE(stream->Read(&situation));

  server.process.signal(SIGTERM);
  EXPECT_FALSE(stream->Read(&situation));
  EXPECT_TRUE(stream->Finish().ok());
  EXPECT_EQ(server.process.wait().status, 0);
}

}  // namespace
}  // namespace zouave::testing
