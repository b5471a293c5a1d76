// Follows jobs with known endings through two clusters whose daemons keep restarting, and counts
// the mistakes. usage: soak [JOBS [SEED]]

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <set>
#include <thread>

#include "model/text.hpp"
#include "soak/chaos.hpp"
#include "soak/jobs.hpp"

namespace {

using namespace lab;
using namespace std::chrono_literals;
using soak::Job;

PrivateCluster::Setup setup_of(const std::string& name) {
  return {.name = name,
          .nodes = 4,
          .lines = {"MinJobAge=2", "MessageTimeout=3", "JobCompType=jobcomp/filetxt",
                    "JobCompLoc=" + (std::filesystem::current_path() / (name + ".ends")).native()}};
}

/// What the controllers themselves wrote down as each job ended, which sdirect never reads.
struct Witness {
  Witness() {
    for (const std::string cluster : {"near", "far"}) {
      const std::string text = read(cluster + ".ends");
      for (const std::string_view line : sdirect::items(text, "\n")) {
        std::map<std::string, std::string> fields;
        for (const std::string_view word : sdirect::items(line, " ")) {
          const auto [key, value] = sdirect::cut(word, '=');
          fields.emplace(key, value.value_or(""));
        }
        ids[fields["Name"]].insert(cluster + ":" +
                                   fields[fields.contains("ArrayJobId") ? "ArrayJobId" : "JobId"]);
        states[fields["Name"]][fields["JobId"]] = fields["JobState"];
      }
    }
  }

  /// An outage can make Slurm itself end a job otherwise than planned.
  [[nodiscard]] bool confirms(const Job& job, const std::string& verdict) {
    const std::string_view state = sdirect::cut(verdict, ' ').head;
    return state != "COMPLETED" && state != sdirect::cut(job.planned_verdict(), ' ').head &&
           std::ranges::any_of(states[job.name],
                               [&](const auto& part) { return part.second == state; });
  }

  std::map<std::string, std::set<std::string>> ids;
  std::map<std::string, std::map<std::string, std::string>> states;
};

int report_failure(const std::function<void()>& work) {
  try {
    work();
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "soak: %s\n", error.what()));
    return 2;
  }
}

void run_jobs(std::vector<Job>& jobs) {
  constexpr std::size_t batch = 10;
  sdirect::Client slurm;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t first = 0; (first = next.fetch_add(batch)) < jobs.size();) {
      soak::see_through(std::span(jobs).subspan(first, std::min(batch, jobs.size() - first)), slurm,
                        first / batch % 2 == 0);
    }
  };
  std::vector<std::future<void>> workers(std::clamp<std::size_t>(jobs.size() / (3 * batch), 2, 16));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

/// What a new process says of each job, once the controllers have forgotten it.
std::map<std::string, Json> ask_afterwards(const std::vector<Job>& jobs) {
  sh("for cluster in near far; do SLURM_CONF=$cluster/slurm.conf scancel --me; done");
  eventually("the purge", [] {
    return sh("for cluster in near far; do SLURM_CONF=$cluster/slurm.conf squeue -h -t all; done")
        .out.empty();
  });
  std::string list;
  for (const Job& job : jobs) list += job.id ? job.id->to_string() + "\n" : "";
  std::map<std::string, Json> statuses;
  for (const std::string& line : sh("sdirect wait --json -", list).lines())
    statuses[Json::parse(line)["job"]] = Json::parse(line);
  return statuses;
}

int count_mistakes(const std::vector<Job>& jobs) {
  std::map<std::string, Json> afterwards = ask_afterwards(jobs);
  Witness witness;
  std::map<std::string, int> mistakes{
      {"wrong verdicts", 0}, {"lost jobs", 0}, {"duplicate submissions", 0}, {"hung waits", 0}};
  std::map<std::string, int> other{{"submissions reported as in doubt", 0},
                                   {"endings that an outage changed", 0}};
  for (const Job& job : jobs) {
    if (witness.ids[job.name].size() > 1) ++mistakes["duplicate submissions"];
    if (!job.id) {
      ++other["submissions reported as in doubt"];
      continue;
    }
    const Json& past = afterwards[job.id->to_string()];
    const std::string later = soak::verdict_of(past);
    const auto right = [&](const std::string& verdict) {
      return verdict == job.planned_verdict() || witness.confirms(job, verdict);
    };
    if (right(job.verdict) && right(later) && past["name"] == job.name) {
      other["endings that an outage changed"] += job.verdict == job.planned_verdict() ? 0 : 1;
      continue;
    }
    const char* kind =
        job.verdict == "UNKNOWN" || later == "UNKNOWN" ? "lost jobs" : "wrong verdicts";
    ++mistakes[job.hung ? "hung waits" : kind];
    fmt::print("{} {}: planned {}, the wait said {}, Slurm wrote {}, and afterwards: {}\n",
               job.name, job.id->to_string(), job.planned_verdict(), job.verdict,
               witness.states[job.name], past.dump());
  }
  int total = 0;
  for (const auto& [kind, count] : other) fmt::print("{}: {}\n", kind, count);
  for (const auto& [kind, count] : mistakes) {
    fmt::print("{}: {}\n", kind, count);
    total += count;
  }
  return total;
}

int run(int count, char** words) {
  const std::size_t job_count = count > 1 ? std::stoul(words[1]) : 2000;
  const auto seed =
      count > 2 ? static_cast<unsigned>(std::stoul(words[2])) : std::random_device()();
  const Workspace workspace;
  PrivateCluster::Setup setup = setup_of("near");
  setup.accounting = setup.munge = true;
  const PrivateCluster near(setup);
  setup = setup_of("far");
  setup.accounting_of = &near;
  const PrivateCluster far(setup);
  near.make_local();
  const sdirect::Client started_before_any_thread;

  std::mt19937 random(seed);
  std::vector<Job> jobs;
  while (jobs.size() < job_count) jobs.emplace_back(jobs.size(), random);
  std::stop_source stop;
  auto chaos = std::async(std::launch::async,
                          [&] { return soak::restart_daemons(near, far, seed, stop.get_token()); });
  auto janitor = std::async(std::launch::async, [&] {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(1s)) {
      soak::tidy_up(near);
      soak::tidy_up(far);
    }
  });
  auto running = std::async(std::launch::async, [&] { run_jobs(jobs); });
  // Without a daemon that did not come back, the waits would only run out their time.
  while (running.wait_for(1s) != std::future_status::ready) {
    if (chaos.wait_for(0s) == std::future_status::ready)
      std::_Exit(report_failure([&] { chaos.get(); }));
  }
  stop.request_stop();
  running.get();
  janitor.get();
  fmt::print("{} jobs, seed {}, restarts: {}\n", job_count, seed, chaos.get());
  return count_mistakes(jobs) == 0 ? 0 : 1;
}

}  // namespace

int main(int count, char** words) {
  int code = 0;
  return report_failure([&] { code = run(count, words); }) + code;
}
