// The floors: the least that a program on libslurm must do for each kind of work.

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

#include "slurm/api.hpp"

namespace {

using namespace sdirect::slurm;

constexpr std::uint16_t flags = SHOW_ALL | SHOW_LOCAL;

void require(bool holds) {
  if (!holds) std::_Exit(1);
}

std::uint32_t number(const char* text) {
  return static_cast<std::uint32_t>(std::strtoul(text, nullptr, 10));
}

const slurm_job_info_t& record_of(std::uint32_t id) {
  job_info_msg_t* jobs = nullptr;
  require(slurm_load_job(&jobs, job_argument(id), flags) == 0);
  return jobs->job_array[0];
}

void print_hosts(std::uint32_t id) {
  Hostlist* hosts = slurm_hostlist_create(record_of(id).nodes);
  while (const Owned<char, release_malloced> name{slurm_hostlist_shift(hosts)})
    std::puts(name.get());
}

std::uint32_t submit(const char* command, std::uint16_t port) {
  std::array<char, 4096> script{};
  std::array<char, 4096> folder{};
  require(std::snprintf(script.data(), script.size(), "#!/bin/sh\n%s\n", command) > 0);
  job_desc_msg_t job;
  slurm_init_job_desc_msg(&job);
  job.script = script.data();
  job.work_dir = getcwd(folder.data(), folder.size());
  job.std_out = const_cast<char*>("/dev/null");
  job.time_limit = 5;
  job.environment = environ;
  while (environ[job.env_size] != nullptr) ++job.env_size;
  job.other_port = port;
  job.resp_host = const_cast<char*>(port != 0 ? "127.0.0.1" : nullptr);
  if (port == 0) job.priority = 0;
#if SDIRECT_SLURM_SINCE(24, 5)
  job.resv_port_cnt = NO_VAL16;
#endif
  submit_response_msg_t* reply = nullptr;
  require(slurm_submit_batch_job(&job, &reply) == 0);
  return job_number(*reply);
}

void submit_and_wait(const char* command) {
  static sem_t pushed;
  sem_init(&pushed, 0, 0);
  slurm_allocation_callbacks_t callbacks{};
  callbacks.job_complete = [](srun_job_complete_msg_t*) { sem_post(&pushed); };
  std::uint16_t port = 0;
  require(slurm_allocation_msg_thr_create(&port, &callbacks) != nullptr);
  const std::uint32_t id = submit(command, port);
  sem_wait(&pushed);
  while ((record_of(id).job_state & JOB_COMPLETING) != 0) usleep(500);
}

}  // namespace

int main(int count, char** words) {
  require(count == 3);
  const std::string_view work = words[1];
  if (work == "load") std::_Exit(0);
  slurm_init(nullptr);
  if (work == "job") std::printf("%u\n", record_of(number(words[2])).job_state);
  if (work == "nodes") print_hosts(number(words[2]));
  if (work == "wait") submit_and_wait(words[2]);
  for (auto left = work == "submit" ? number(words[2]) : 0; left > 0; --left)
    std::printf("%u\n", submit("true", 0));
  if (job_info_msg_t* jobs = nullptr; work == "list") {
    require(slurm_load_job_user(&jobs, getuid(), flags) == 0);
    std::printf("%u\n", jobs->record_count);
  }
  // As the command does, it leaves the clean-up to the kernel.
  std::_Exit(std::fflush(stdout));
}
