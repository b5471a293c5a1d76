// Work on one job that is very large.

#include "bench/groups.hpp"
#include "sdirect/sdirect.hpp"
#include "support/private_cluster.hpp"

namespace bench {

using namespace lab;

void large_array() {
  const std::string job = number(submit("-H -a 0-99999 job.sh"));
  compare(
      "Status of a waiting array of 100,000 tasks", 9,
      {process("sdirect status --tasks", {"sdirect", "status", "--tasks", job}),
       process("sdirect status", {"sdirect", "status", job}),
       process("sdirect status --tasks --format",
               {"sdirect", "status", "--tasks", "--format={job} {state}", job}),
       process("sdirect status --tasks --json", {"sdirect", "status", "--tasks", "--json", job}),
       process("squeue -r -j", {"squeue", "-r", "-j", job})});
  must("sdirect cancel " + job);
}

void many_nodes() {
  // Nodes that are to be powered up can be allocated without a daemon each.
  const PrivateCluster cluster(
      {.lines = {"NodeName=cloud[00001-10000] State=CLOUD CPUs=1 RealMemory=1000",
                 "ResumeProgram=/bin/true", "SuspendProgram=/bin/true", "SuspendTime=3600",
                 "ResumeTimeout=3600", "ResumeRate=0"}});
  const std::string job = submit("-N10000 -x n1 job.sh");
  await_state(job, "CONFIGURING");
  compare("The hosts of a job on 10,000 nodes", 30,
          {process("sdirect nodes", {"sdirect", "nodes", job}),
           process("scontrol show hostnames",
                   {"scontrol", "show", "hostnames", field(job, "NodeList")}),
           process("the same, after squeue",
                   {"sh", "-c", "scontrol show hostnames $(squeue -ho %N -j 1)"}),
           process("bare program", {bare, "nodes", number(job)})});
}

void large_log() {
  const std::string job = submit("--wait -o large.log --wrap 'yes \"$(seq -s, 30)\" | head -c 1G'");
  std::size_t bytes = 0;
  const auto library = [&] {
    sdirect::Client().logs(sdirect::JobId::parse(job),
                           [&](std::string_view piece) { bytes += piece.size(); });
  };
  compare("A log of 1 GiB, into a pipe", 5,
          {process("sdirect logs", {"sdirect", "logs", job}), process("cat", {"cat", "large.log"}),
           process("sdirect logs --label", {"sdirect", "logs", "--label", job}),
           process("sed, for the same labels", {"sed", "s/^/" + job + ": /", "large.log"}),
           call("Client::logs, into nothing", library)});
  const auto no_copy = [] { std::filesystem::remove("copy"); };
  compare(
      "The same, into a file", 5,
      {after(no_copy, process("sdirect logs", {"sh", "-c", "exec sdirect logs " + job + " >copy"})),
       after(no_copy, process("cat", {"sh", "-c", "exec cat large.log >copy"}))});
  must("rm copy large.log");
}

}  // namespace bench
