#include "sdirect/job_id.hpp"

#include <cctype>

#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

// Slurm keeps the numbers above this as markers for "no value".
constexpr std::uint32_t highest_job_number = 0xfffffff0;

[[noreturn]] void reject(std::string_view text) {
  throw BadInput(quote(text) + " is not a job: write 12, alpha:12, 12_7, 12_[1-9] or 12+1");
}

bool is_cluster_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  });
}

void read_part(std::string_view part, JobId& job, std::string_view text) {
  const std::string_view rest = part.substr(1);
  if (part.front() == '+') {
    job.component = to_number<std::uint32_t>(rest);
    if (!job.component) reject(text);
  } else if (rest.starts_with('[') && rest.ends_with(']')) {
    // squeue prints an array's throttle inside the brackets.
    job.tasks = IndexSet::parse(cut(rest.substr(1, rest.size() - 2), '%').head);
  } else {
    job.task = to_number<std::uint32_t>(rest);
    if (!job.task || *job.task > IndexSet::max_index) reject(text);
  }
}

std::optional<JobId> read_sbatch_line(const std::vector<std::string_view>& words) {
  if (words.size() < 4 || words[0] != "Submitted" || words[1] != "batch" || words[2] != "job") {
    return std::nullopt;
  }
  if (words.size() == 4) return JobId::parse(words[3]);
  if (words.size() != 7 || words[4] != "on" || words[5] != "cluster") return std::nullopt;
  return JobId::parse(std::string(words[6]).append(":").append(words[3]));
}

}  // namespace

JobId JobId::parse(std::string_view text) {
  auto [number, cluster] = cut(text, ';');
  if (const auto colon = number.find(':'); !cluster && colon < number.find('[')) {
    cluster = number.substr(0, colon);
    number.remove_prefix(colon + 1);
  }
  if (cluster && !is_cluster_name(*cluster)) reject(text);

  const auto part = number.find_first_of("_+");
  const auto id = to_number<std::uint32_t>(number.substr(0, part));
  if (!id || *id == 0 || *id > highest_job_number) reject(text);

  JobId job{.cluster = to_lower(cluster.value_or("")), .id = *id};
  if (part != std::string_view::npos) read_part(number.substr(part), job, text);
  return job;
}

std::vector<JobId> JobId::parse_list(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<JobId> jobs;
  for (const std::string_view line : split(text, '\n')) {
    const auto words = items(line, ", \t\r");
    if (auto job = read_sbatch_line(words)) {
      jobs.push_back(std::move(*job));
      continue;
    }
    for (const std::string_view word : words) jobs.push_back(word == "self" ? self() : parse(word));
  }
  return jobs;
}

std::string JobId::to_string() const {
  std::string text = cluster.empty() ? "" : cluster + ":";
  text += std::to_string(id);
  if (task) text.append("_").append(std::to_string(*task));
  if (!tasks.empty()) text.append("_[").append(tasks.to_string()).append("]");
  if (component) text.append("+").append(std::to_string(*component));
  return text;
}

}  // namespace sdirect
