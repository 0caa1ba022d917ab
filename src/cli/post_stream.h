#pragma once

#include "zouave/io/post_reader.h"
#include "zouave/server/grpc_client.h"
#include "zouave/server/service.h"

namespace zouave::cli {

/// Sends posts one by one, and gives their results in order. Sending runs ahead of the results, so
/// batches fill from a file and a slow pipe is answered at once.
struct PostStream {
  v1::LocateRequest options;
  std::function<std::optional<io::PostRecord>()> next_post;
  std::function<void(const v1::Result&, const v1::Post&)> on_result;

  /// Each logs the posts that fail, with their lines, and returns how many did.
  [[nodiscard]] size_t run(server::Service& service) const;
  [[nodiscard]] size_t run(const std::string& server_address, const server::Access& access) const;
};

/// Throws Error if any post failed.
void check_failures(size_t count);

}  // namespace zouave::cli
