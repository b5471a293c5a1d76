#include "support/lab.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cstdlib>
#include <fstream>
#include <regex>
#include <thread>
#include <utility>

#include "model/text.hpp"
#include "sdirect/version.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace lab {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

fs::path make_folder() {
  std::string name = "/tmp/test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a folder");
  return name;
}

std::string cluster_option(const std::string& job) {
  const auto [cluster, rest] = sdirect::cut(job, ':');
  return rest && cluster == "beta" ? "-M beta" : "";
}

}  // namespace

Words Result::lines() const {
  Words found;
  for (const std::string_view piece : sdirect::split(out, '\n')) found.emplace_back(piece);
  if (found.back().empty()) found.pop_back();
  return found;
}

std::string Result::line() const {
  if (code != 0 || lines().size() != 1) {
    throw std::runtime_error(
        fmt::format("expected one line, but got exit {}\n{}{}", code, out, err));
  }
  return lines().front();
}

Json Result::json() const {
  if (lines().size() != 1)
    throw std::runtime_error(fmt::format("expected one object\n{}{}", out, err));
  return Json::parse(out);
}

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "exit " << result.code << "\nstdout: " << result.out
                << "\nstderr: " << result.err;
}

Result sh(const std::string& script, std::string_view input, std::chrono::seconds patience) {
  sdirect::Command command{.words = {"bash", "-c", script + "\nexit $?"},
                           .environment = sdirect::current_environment(),
                           .input = input,
                           .deadline = std::chrono::steady_clock::now() + patience};
  // The leak checker cannot work in a process that is being traced.
  if (sdirect::has_text(script, "strace ")) command.environment["LSAN_OPTIONS"] = "detect_leaks=0";
  command.environment["PATH"].insert(0, COMMAND_FOLDER ":").append(":/usr/sbin");
  sdirect::Outcome outcome = sdirect::run_command(command);
  if (!outcome.exit_code)
    throw std::runtime_error("this did not end: " + script + "\n" + outcome.errors);
  return {*outcome.exit_code, std::move(outcome.output), std::move(outcome.errors)};
}

std::string must(const std::string& script) {
  Result result = sh("set -eo pipefail\n" + script);
  if (result.code != 0) {
    throw std::runtime_error(
        fmt::format("exit {} from: {}\n{}{}", result.code, script, result.out, result.err));
  }
  if (result.out.ends_with('\n')) result.out.pop_back();
  return result.out;
}

std::future<Result> start(const std::string& script) {
  return std::async(std::launch::async, [script] { return sh(script, {}, 120s); });
}

void await_text(const std::string& file, const std::string& text) {
  eventually(file + " to say " + text,
             [&] { return sh(fmt::format("grep -qF {} {}", escaped(text), file)).code == 0; });
}

std::string escaped(std::string_view word) {
  std::string text = "'";
  for (const char letter : word)
    text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + "'";
}

void eventually(const std::string& what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(50ms);
  }
}

void write(const fs::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) throw std::runtime_error("cannot write " + path.native());
}

std::string read(const fs::path& path) { return sdirect::read_file(path, std::size_t{1} << 30U); }

Workspace::Workspace() : folder(make_folder()) {
  const char* home = std::getenv("HOME");
  const fs::path checkout = fs::path(home != nullptr ? home : "") / "sdirect";
  if (!fs::exists(checkout / "container")) {
    throw std::runtime_error(
        "there is no lab cluster here: run these tests with container/run test");
  }
  fs::current_path(folder);
  for (const char* name : {"container", "examples", "docs", "integrations", "tests", "README.md"})
    fs::create_symlink(checkout / name, name);
}

BetaLock::BetaLock() : file_(open("/tmp/beta.lock", O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {
  flock(file_.get(), LOCK_EX);
}

std::string submit(const std::string& arguments) {
  return sh("sdirect submit " + arguments).line();
}

Json status(const std::string& arguments) {
  return sh("sdirect status --json " + arguments).json();
}

std::string number(const std::string& job) { return job.substr(job.find(':') + 1); }

void await_state(const std::string& job, const std::string& state) {
  const std::string query =
      fmt::format("squeue {} -h -t all -j {} -o %T | grep -v CLUSTER | sort -u",
                  cluster_option(job), number(job));
  eventually(job + " to be " + state, [&] { return sh(query).out == state + "\n"; });
}

void await_purge(const std::string& job) {
  eventually(job + " to be purged", [&] {
    return sh(fmt::format("squeue -h -r -t all -o %i | grep -qE '^{}([_+]|$)'", number(job)))
               .code == 1;
  });
}

void hurry(const std::string& job) {
  await_state(job, "PENDING");
  must(fmt::format("scontrol update job={} StartTime=now+2", number(job)));
}

std::string hurry_all() {
  return R"(SLURM_TIME_FORMAT=%s squeue --local -h -r -t pending -O jobarrayid:30,eligibletime:30 |
    while read -r job time; do
      if [ "$time" -gt $((EPOCHSECONDS + 10)) ]; then scontrol update job=$job StartTime=now+2; fi
    done)";
}

std::string field(const std::string& job, const std::string& name) {
  const std::string record =
      must(fmt::format("scontrol {} -o show job {}", cluster_option(job), number(job)));
  const auto at = record.find(" " + name + "=");
  if (at == std::string::npos) return "";
  const auto start = at + name.size() + 2;
  return record.substr(start, record.find_first_of(" \n", start) - start);
}

std::string until_exists(const std::string& file) {
  return fmt::format("until [ -e {} ]; do sleep 0.05; done", file);
}

std::map<std::string, int> request_counts() {
  static const std::regex row(R"(\s+(REQUEST_\w+)\s+\(\s*\d+\) count:(\d+).*)");
  std::map<std::string, int> counts;
  for (const std::string& line : sh("sdiag").lines()) {
    if (std::smatch match; std::regex_match(line, match, row))
      counts[match[1]] = std::stoi(match[2]);
  }
  // These come from sdiag and from the nodes.
  for (const char* name :
       {"REQUEST_STATS_INFO", "REQUEST_COMPLETE_BATCH_SCRIPT", "REQUEST_COMPLETE_PROLOG",
        "REQUEST_STEP_COMPLETE", "REQUEST_PERSIST_INIT"}) {
    counts.erase(name);
  }
  return counts;
}

std::map<std::string, int> requests_during(const std::function<void()>& action) {
  // The controller counts a request just after it has answered it.
  const auto settled_counts = [] {
    auto counts = request_counts();
    eventually("the counts to settle",
               [&] { return std::exchange(counts, request_counts()) == counts; });
    return counts;
  };
  auto before = settled_counts();
  action();
  auto after = settled_counts();
  for (auto& [name, count] : after) count -= before[name];
  std::erase_if(after, [](const auto& entry) { return entry.second == 0; });
  return after;
}

bool slurm_since(int year, int month) {
  return sdirect::slurm_version() >= fmt::format("{}.{:02}", year, month);
}

}  // namespace lab
