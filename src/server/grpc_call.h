#pragma once

#include <grpcpp/server_context.h>

#include "call_record.h"
#include "zouave/server/access.h"

namespace zouave::server {

/// Starts a call's record, and returns its id to the caller.
CallRecord begin_call(grpc::ServerContextBase& context, const char* method, Metrics& metrics);

/// Throws Unauthenticated.
void check_caller(const grpc::ServerContextBase& context, const Access& access);

}  // namespace zouave::server
