#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace zouave {

struct HttpReply {
  long status = 0;
  std::chrono::seconds retry_after{0};
  bool is_whole = true;  ///< False if the body broke off.
};

/// Sends a GET, following redirects, and streams the body to `body`. Throws Error if no reply
/// comes.
HttpReply http_get(const std::string& url, std::ostream& body,
                   const std::vector<std::string>& headers = {});

/// Saves `url` as `path` unless it is there already. Throws Error on any status but 200.
void download_once(const std::string& url, const std::filesystem::path& path);

std::string url_encode(const std::string& text);
std::string url_decode(std::string_view text);

}  // namespace zouave
