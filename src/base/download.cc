#include "zouave/base/download.h"

#include <curl/curl.h>
#include <spdlog/spdlog.h>

#include <memory>
#include <ostream>

#include "zouave/base/environment.h"
#include "zouave/base/error.h"
#include "zouave/base/files.h"

namespace zouave {
namespace {

size_t write_body(char* bytes, size_t /*unit*/, size_t count, void* stream) {
  return static_cast<std::ostream*>(stream)->write(bytes, static_cast<std::streamsize>(count))
             ? count
             : 0;
}

}  // namespace

HttpReply http_get(const std::string& url, std::ostream& body,
                   const std::vector<std::string>& headers) {
  constexpr long kConnectTimeoutS = 10;
  constexpr long kSilenceTimeoutS = 120;
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* curl = owner.get();
  curl_slist* list = nullptr;
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> list_owner(list,
                                                                               curl_slist_free_all);
  const std::string agent =
      std::format("Zouave/{} (geolocation of French crisis posts) libcurl", version());
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, agent.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectTimeoutS);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kSilenceTimeoutS);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, write_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
  // The path that is built into the library is the toolchain's, which a package does not have.
  if (const auto shipped = installed_folder() / "cacert.pem"; std::filesystem::exists(shipped)) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, shipped.c_str());
  }
  // The curl command honours these; the library leaves them to its caller.
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    if (const auto bundle = environment_value(name))
      curl_easy_setopt(curl, CURLOPT_CAINFO, bundle->c_str());
  }
  const CURLcode outcome = curl_easy_perform(curl);
  HttpReply reply{.is_whole = outcome == CURLE_OK};
  curl_off_t retry_after_s = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after_s);
  if (!reply.is_whole && reply.status != 200) {
    throw Error("cannot fetch {}: {}", url.substr(0, url.find('?')), curl_easy_strerror(outcome));
  }
  reply.retry_after = std::chrono::seconds(retry_after_s);
  return reply;
}

void download_once(const std::string& url, const std::filesystem::path& path) {
  if (std::filesystem::exists(path)) return;
  spdlog::info("Downloading {}", url);
  replace_file(path, [&](std::ostream& out) {
    const HttpReply reply = http_get(url, out);
    if (reply.status != 200) throw Error("cannot fetch {}: HTTP status {}", url, reply.status);
    if (!reply.is_whole && out) throw Error("the download of {} broke off", url);
  });
}

std::string url_encode(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return encoded.get();
}

std::string url_decode(std::string_view text) {
  const std::unique_ptr<char, decltype(&curl_free)> decoded(
      curl_easy_unescape(nullptr, std::string(text).c_str(), 0, nullptr), curl_free);
  return decoded.get();
}

}  // namespace zouave
