#include "support/process.h"

#include <fcntl.h>
#include <grpcpp/grpcpp.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "zouave/base/error.h"
#include "zouave/base/files.h"

namespace zouave::testing {

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "zouave-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot make {}", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::with(const std::string& name, std::string_view content) const {
  replace_file(path_ / name, content);
  return path_ / name;
}

Process::Process(Arguments command) {
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, folder_.with("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, folder_.with("err", "").c_str(),
                                   O_WRONLY, 0);
  const int failure =
      posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  input_ = ends[1];
  if (failure != 0) throw Error("cannot start {}", command[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  close(input_);
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::write(std::string_view input) const {
  if (::write(input_, input.data(), input.size()) != std::ssize(input))
    throw Error("cannot write to the process");
}

void Process::signal(int number) const { kill(id_, number); }

std::string Process::wait_for_line(std::string_view marker) const {
  while (true) {
    siginfo_t ended{};
    waitid(P_PID, static_cast<id_t>(id_), &ended, WEXITED | WNOHANG | WNOWAIT);
    const std::string text = read_file(folder_ / "err") + read_file(folder_ / "out");
    const size_t begin = text.find(marker);
    if (const size_t end = text.find('\n', begin); end != std::string::npos) {
      return text.substr(begin + marker.size(), end - begin - marker.size());
    }
    if (ended.si_pid != 0) throw Error("the process ended without \"{}\": {}", marker, text);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

double Process::memory_mb(const std::string& field) const {
  std::ifstream status(std::format("/proc/{}/status", id_));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field + ":")) return std::stod(line.substr(field.size() + 1)) * 1024 / 1e6;
  }
  return 0;
}

Outcome Process::wait() {
  close(input_);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder_ / "out"),
          read_file(folder_ / "err")};
}

Arguments zouave_command(const Arguments& arguments, const Arguments& more) {
  Arguments command{ZOUAVE_PROGRAM};
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

v1::LocateRequest request_for(std::span<const std::string> texts) {
  v1::LocateRequest request;
  for (const std::string& text : texts) {
    v1::Post& post = *request.add_posts();
    post.set_id(std::to_string(request.posts_size()));
    post.set_text(text);
  }
  return request;
}

RunningServer::RunningServer(const Arguments& flags)
    : process(zouave_command({"serve", "--listen", "127.0.0.1:0"}, flags)),
      address(process.wait_for_line("Listening on ")) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  channel = grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  stub = v1::Geolocator::NewStub(channel);
}

}  // namespace zouave::testing
