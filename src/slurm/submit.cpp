#include "slurm/submit.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "model/text.hpp"
#include "slurm/descriptor.hpp"
#include "slurm/failure.hpp"
#include "slurm/gate.hpp"
#include "slurm/hostlist.hpp"
#include "slurm/log.hpp"
#include "slurm/push.hpp"

namespace sdirect::slurm {
namespace {

using Reply = Owned<submit_response_msg_t, slurm_free_submit_response_response_msg>;

bool passes(int code) {
#if SDIRECT_SLURM_SINCE(26, 5)
  constexpr int queue_full = ESLURM_MAX_JOB_COUNT;
#else
  constexpr int queue_full = ESLURM_ERROR_ON_DESC_TO_RECORD_COPY;
#endif
  return code == queue_full || code == EAGAIN || code == ESLURM_NODES_BUSY ||
         code == ESLURM_PORTS_BUSY;
}

[[noreturn]] void raise_for_submission(const Failure& failure, const std::string& cluster) {
  if (failure.in_transport() && !failure.never_sent()) throw InDoubt(failure.cause(), failure.code);
  if (passes(failure.code)) {
    throw PassingRefusal(
        ErrorKind::refused,
        fmt::format("cannot submit the job on {}: {}", cluster,
                    failure.code == EAGAIN ? "its queue is full (MaxJobCount)" : failure.cause()),
        failure.code);
  }
  failure.raise("submit the job", cluster);
}

int submit(Descriptors& descriptors, Reply& reply) {
  errno = 0;
  if (descriptors.jobs.size() == 1)
    return slurm_submit_batch_job(descriptors.jobs.data(), Receive(reply));
  const OwnedList components(slurm_list_create(nullptr));
  for (job_desc_msg_t& job : descriptors.jobs) slurm_list_append(components.get(), &job);
  return slurm_submit_batch_het_job(components.get(), Receive(reply));
}

void add_messages(const char* text, std::vector<std::string>& messages) {
  const std::string all = text_of(text);
  for (const std::string_view line : split(all, '\n')) {
    if (!line.empty()) messages.emplace_back(line);
  }
}

}  // namespace

Accepted send_job(const Plan& plan, std::uint32_t mark, bool push) {
  Descriptors descriptors(plan);
  return through_gate(plan.cluster, Access::write, {}, [&] {
    const std::optional<PushAddress> listener = push ? push_address() : std::nullopt;
    for (job_desc_msg_t& job : descriptors.jobs) {
      job.alloc_sid = mark;
      job.resp_host = listener ? borrow(listener->host) : nullptr;
      job.other_port = listener ? listener->port : 0;
    }
    Reply reply;
    if (submit(descriptors, reply) != SLURM_SUCCESS || !reply) {
      raise_for_submission(Failure::last(), plan.cluster);
    }
    // A code in the reply only says why the job, which is queued, has to wait.
    Accepted accepted{.id = job_number(*reply), .pushed = listener.has_value()};
    accepted.rate_limited = std::ranges::any_of(
        take_log(), [](const std::string& line) { return has_text(line, "rate limited"); });
    add_messages(reply->job_submit_user_msg, accepted.messages);
    return accepted;
  });
}

Forecast send_trial(const Plan& plan) {
  Descriptors descriptors(plan);
  return through_gate(plan.cluster, Access::write, {}, [&] {
    Forecast forecast{.cluster = plan.cluster};
    std::vector<std::string> nodelists;
    for (job_desc_msg_t& job : descriptors.jobs) {
      Owned<will_run_response_msg_t, slurm_free_will_run_response_msg> reply;
      const int result = slurm_job_will_run2(&job, Receive(reply));
      if (result != SLURM_SUCCESS || !reply) {
        Failure::last().raise("run the job", plan.cluster);
      }
      const std::chrono::sys_seconds start{std::chrono::seconds(reply->start_time)};
      forecast.start_time = std::max(forecast.start_time, start);
      forecast.cpus += reply->proc_cnt;
      if (forecast.partition.empty()) forecast.partition = text_of(reply->part_name);
      nodelists.push_back(text_of(reply->node_list));
      add_messages(reply->job_submit_user_msg, forecast.notes);
    }
    forecast.nodelist = merge_hosts(nodelists).compressed;
    return forecast;
  });
}

bool is_array_refusal(int code) { return code == ESLURM_INVALID_ARRAY; }

}  // namespace sdirect::slurm
