#pragma once

// Running commands against the lab's clusters.

#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <iosfwd>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "system/descriptor.hpp"

namespace lab {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Result {
  /// 128 + the signal, if one ended it.
  int code = 0;
  std::string out;
  std::string err;

  [[nodiscard]] Words lines() const;
  /// The one line of standard output. Throws unless the command succeeded.
  [[nodiscard]] std::string line() const;
  [[nodiscard]] Json json() const;
};
std::ostream& operator<<(std::ostream& stream, const Result& result);

/// Runs a bash script, with the built command first on the PATH.
Result sh(const std::string& script, std::string_view input = {},
          std::chrono::seconds patience = std::chrono::seconds(200));
/// The same, but throws unless it succeeds; gives its output without the last newline.
std::string must(const std::string& script);

/// Runs it in the background.
std::future<Result> start(const std::string& script);

/// Waits until the file has the text.
void await_text(const std::string& file, const std::string& text);

/// The word in single quotes.
std::string escaped(std::string_view word);

/// Throws if the condition does not come true within a minute.
void eventually(const std::string& what, const std::function<bool()>& condition);

void write(const std::filesystem::path& path, std::string_view text);
std::string read(const std::filesystem::path& path);

/// A fresh working folder, with links to the checkout's scripts and docs. Files and jobs that
/// a test leaves there go with the container.
class Workspace {
 public:
  Workspace();
  const std::filesystem::path folder;
};

/// Every test that submits to beta holds this, so that beta's next job number can be known.
class BetaLock {
 public:
  BetaLock();

 private:
  sdirect::Descriptor file_;
};

/// `sdirect submit` with these arguments; gives the id.
std::string submit(const std::string& arguments);
Json status(const std::string& arguments);
/// The 12 of alpha:12.
std::string number(const std::string& job);
/// Waits until Slurm's own squeue shows the job, or every task, in the state.
void await_state(const std::string& job, const std::string& state);
/// Waits until the local controller has no record of the job or task.
void await_purge(const std::string& job);

/// Waits until a requeued job is pending, and lets it start without Slurm's two minutes' delay.
/// A node would refuse it within the second of the requeue.
void hurry(const std::string& job);

/// A shell command that does the same for all that are pending now.
std::string hurry_all();

/// A field of `scontrol show job`.
std::string field(const std::string& job, const std::string& name);

/// A shell command that runs until the file exists.
std::string until_exists(const std::string& file);

/// The controller's count of each kind of request, but for those that the counting makes.
std::map<std::string, int> request_counts();
/// The requests that came while `action` ran. It needs a cluster that no other test uses.
std::map<std::string, int> requests_during(const std::function<void()>& action);

bool slurm_since(int year, int month);

}  // namespace lab
