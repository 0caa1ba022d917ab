#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "zouave/v1/geolocator.grpc.pb.h"

namespace zouave::testing {

using Arguments = std::vector<std::string>;

/// A folder that is deleted with its content.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }
  /// Writes a file, and returns its path.
  [[nodiscard]] std::string with(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

struct Outcome {
  int status = 0;  ///< -1 after a signal.
  std::string out;
  std::string err;
};

/// A child process with a pipe to its input. It is killed if it is not waited for.
class Process {
 public:
  explicit Process(Arguments command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void write(std::string_view input) const;
  void signal(int number) const;
  /// The rest of the first line of its output or its log that has `marker`. Throws Error if the
  /// process ends first.
  [[nodiscard]] std::string wait_for_line(std::string_view marker) const;
  /// Closes its input first.
  Outcome wait();
  [[nodiscard]] pid_t id() const { return id_; }
  /// A field of its status, such as VmHWM for its peak; 0 once it has ended.
  [[nodiscard]] double memory_mb(const std::string& field) const;

 private:
  TemporaryFolder folder_;
  pid_t id_ = 0;
  int input_ = -1;
};

/// The built program's command line for `arguments`, then `more`.
Arguments zouave_command(const Arguments& arguments, const Arguments& more = {});

/// A post for each text, numbered from 1.
v1::LocateRequest request_for(std::span<const std::string> texts);
inline v1::LocateRequest request_for(std::initializer_list<std::string> texts) {
  return request_for(std::span(texts));
}

/// The real `zouave serve` on a free loopback port, with a client.
struct RunningServer {
  explicit RunningServer(const Arguments& flags);

  Process process;
  std::string address;
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::Geolocator::Stub> stub;
};

}  // namespace zouave::testing
