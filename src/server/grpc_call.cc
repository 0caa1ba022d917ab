#include "grpc_call.h"

#include <grpc/grpc_security_constants.h>

namespace zouave::server {
namespace {

std::string_view metadata(const grpc::ServerContextBase& context, const char* key) {
  const auto given = context.client_metadata().find(key);
  if (given == context.client_metadata().end()) return {};
  return {given->second.data(), given->second.size()};
}

}  // namespace

CallRecord begin_call(grpc::ServerContextBase& context, const char* method, Metrics& metrics) {
  CallRecord record(metrics, "grpc", method, metadata(context, kRequestIdHeader));
  context.AddInitialMetadata(kRequestIdHeader, record.id());
  return record;
}

void check_caller(const grpc::ServerContextBase& context, const Access& access) {
  const auto peer = access.authority.empty() ? nullptr : context.auth_context();
  access.check_caller(metadata(context, "authorization"),
                      peer && !peer->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME).empty());
}

}  // namespace zouave::server
