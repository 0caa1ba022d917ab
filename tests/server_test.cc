#include <grpcpp/grpcpp.h>

#include <csignal>
#include <thread>

#include "grpc/health/v1/health.grpc.pb.h"
#include "support/fixtures.h"
#include "support/process.h"
#include "zouave/server/grpc_server.h"

namespace zouave::testing {
namespace {

class ServerTest : public ::testing::Test {
 protected:
  grpc::Status locate(const v1::LocateRequest& request) {
    grpc::ClientContext context;
    return server.stub->Locate(&context, request, &response);
  }

  RunningServer server{small_engine_flags()};
  v1::LocateResponse response;
};

TEST_F(ServerTest, LocatesAPost) {
  v1::LocateRequest request = request_for({"🌊 Séisme ressenti à Lyon"});
  request.set_candidates(3);
  ASSERT_TRUE(locate(request).ok());
  const auto& mentions = response.results(0).mentions();
  ASSERT_EQ(mentions.size(), 2);
  EXPECT_EQ(mentions[0].label(), v1::RISKNAT);
  EXPECT_EQ(mentions[0].concept_().wikidata_id(), "Q7944");
  EXPECT_EQ(mentions[1].start(), 20);
  EXPECT_EQ(mentions[1].end(), 24);
  EXPECT_EQ(mentions[1].place().wikidata_id(), "Q456");
  EXPECT_EQ(mentions[1].place().latitude(), 45.76);
  EXPECT_EQ(mentions[1].place().parents(0).name(), "France");
  EXPECT_GT(mentions[1].confidence(), 0.9);
  EXPECT_EQ(mentions[1].candidates_size(), 3);
}

TEST_F(ServerTest, ABadPostSpoilsNothingElse) {
  ASSERT_TRUE(locate(request_for({" \n", "Al\xE8s", std::string(link::kMaxPostBytes + 1, 'a'),
                                  "Orage à Brest"}))
                  .ok());
  EXPECT_EQ(response.results(0).error(), "the text is empty");
  EXPECT_THAT(response.results(1).error(), HasSubstr("UTF-8"));
  EXPECT_THAT(response.results(2).error(), HasSubstr("the limit is 65536"));
  EXPECT_EQ(response.results(3).mentions(1).place().id(), "brest");
}

TEST_F(ServerTest, RefusesBadRequests) {
  v1::LocateRequest request;
  EXPECT_TRUE(locate(request).ok());
  request.set_min_confidence(NAN);
  EXPECT_EQ(locate(request).error_code(), grpc::INVALID_ARGUMENT);
  request.clear_min_confidence();
  request.set_feed("a\nb");
  EXPECT_EQ(locate(request).error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(locate(request_for({std::string(server::kMaxRequestBytes, 'a')})).error_code(),
            grpc::RESOURCE_EXHAUSTED);
}

TEST_F(ServerTest, StreamsAnswersInOrder) {
  grpc::ClientContext context;
  const auto stream = server.stub->LocateStream(&context);
  for (int i = 0; i < 40; ++i)
    ASSERT_TRUE(stream->Write(request_for({i % 2 == 0 ? "Orage à Brest" : "Orage à Lyon"})));
  stream->WritesDone();
  int count = 0;
  for (; stream->Read(&response); ++count)
    EXPECT_EQ(response.results(0).mentions(1).text(), count % 2 == 0 ? "Brest" : "Lyon");
  EXPECT_EQ(count, 40);
  EXPECT_TRUE(stream->Finish().ok());
}

TEST_F(ServerTest, ConcurrentCallersGetTheirOwnAnswers) {
  std::vector<std::jthread> callers;
  for (const std::string town : {"Brest", "Lyon", "Strasbourg", "Carcassonne"}) {
    callers.emplace_back([this, town] {
      grpc::ClientContext context;
      v1::LocateResponse own;
      ASSERT_TRUE(
          server.stub->Locate(&context, request_for(std::vector(30, "Orage à " + town)), &own)
              .ok());
      ASSERT_EQ(own.results_size(), 30);
      for (const v1::Result& result : own.results())
        EXPECT_EQ(result.mentions(1).place().name(), town);
    });
  }
}

TEST_F(ServerTest, DescribesItself) {
  grpc::ClientContext info_context;
  v1::InfoResponse info;
  ASSERT_TRUE(server.stub->Info(&info_context, {}, &info).ok());
  EXPECT_EQ(info.gazetteer(), "places.jsonl");
  EXPECT_EQ(info.places(), small_gazetteer().size());
  EXPECT_EQ(info.precision(), "int8");

  grpc::ClientContext health_context;
  grpc::health::v1::HealthCheckResponse health;
  ASSERT_TRUE(
      grpc::health::v1::Health::NewStub(server.channel)->Check(&health_context, {}, &health).ok());
  EXPECT_EQ(health.status(), health.SERVING);
}

TEST_F(ServerTest, AnswersThroughReflection) {
  const auto grpcurl = [&](const std::string& method, const std::string& body) {
    return Process({"grpcurl", "-plaintext", "-d", body, server.address, method}).wait().out;
  };
  EXPECT_THAT(grpcurl("zouave.v1.Geolocator/Locate",
                      R"({"posts": [{"id": "1", "text": "Séisme à Lyon"}]})"),
              HasSubstr("Q456"));
  EXPECT_THAT(grpcurl("grpc.health.v1.Health/Check", "{}"), HasSubstr("\"SERVING\""));
}

TEST_F(ServerTest, FinishesAcceptedWorkOnSigterm) {
  grpc::ClientContext context;
  const auto stream = server.stub->LocateStream(&context);
  stream->Write(request_for({"Orage à Brest"}));
  stream->Write(request_for(std::vector<std::string>(500, "Orage à Lyon")));
  stream->WritesDone();
  ASSERT_TRUE(stream->Read(&response));
  server.process.signal(SIGTERM);
  ASSERT_TRUE(stream->Read(&response));
  EXPECT_EQ(response.results_size(), 500);
  EXPECT_TRUE(stream->Finish().ok());
  EXPECT_EQ(server.process.wait().status, 0);
}

TEST_F(ServerTest, DoesNotShareItsPort) {
  const Outcome second =
      Process(zouave_command({"serve", "--listen", server.address}, small_engine_flags())).wait();
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("cannot listen"));
}

TEST(ServerAccess, NeedsTheTokenThatItWasGiven) {
  Arguments flags = small_engine_flags();
  flags.insert(flags.end(), {"--token", "secret"});
  const RunningServer server(flags);
  const auto call_with = [&](const char* token) {
    return Process(zouave_command({"locate", "--server", server.address, "--token", token, "--text",
                                   "Orage à Lyon"}))
        .wait();
  };
  EXPECT_THAT(call_with("secret").out, HasSubstr("Q456"));
  EXPECT_THAT(call_with("secreT").err, HasSubstr("the token is missing or wrong"));
  grpc::ClientContext context;
  v1::LocateResponse response;
  EXPECT_EQ(server.stub->Locate(&context, {}, &response).error_code(), grpc::UNAUTHENTICATED);
  EXPECT_THAT(
      Process({"curl", "--silent", server.process.wait_for_line("JSON API are at ") + "/v1/feeds"})
          .wait()
          .out,
      HasSubstr("the token is missing or wrong"));
}

TEST(ServerAccess, StaysOnLoopbackUnlessProtected) {
  const auto fault = [](const std::string& address, const server::Access& access = {}) {
    return error_from([&] { access.check_server(address); });
  };
  EXPECT_THAT(fault("0.0.0.0:50051"), HasSubstr("open to other machines"));
  EXPECT_THAT(fault("127.0.0.1.example.org:50051"), HasSubstr("open to other machines"));
  EXPECT_EQ(fault("0.0.0.0:50051", {.token = "secret"}), "no error");
  EXPECT_EQ(fault("[::1]:50051"), "no error");
  EXPECT_THAT(fault("0.0.0.0:50051", {.certificate = "c", .key = "k"}),
              HasSubstr("open to other machines"));
  EXPECT_THAT(fault("0.0.0.0:50051", {.authority = "a"}), HasSubstr("needs both"));
}

}  // namespace
}  // namespace zouave::testing
