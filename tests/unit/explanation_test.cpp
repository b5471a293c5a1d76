#include "model/limits.hpp"
#include "model/resources.hpp"
#include "sdirect/job_status.hpp"
#include "support/checks.hpp"

using namespace sdirect;

TEST_CASE("a job that ran out of memory says what it asked for") {
  JobStatus status;
  status.state = JobState::out_of_memory;
  status.finished = true;
  CHECK(status.explanation() == "ran out of memory");
  status.memory_mib = amount_in("cpu=1,mem=2G,node=1", "mem");
  CHECK(status.explanation() == "ran out of memory; it asked for 2G of memory");
  CHECK(amount_in("mem=1.50T", "mem") == 1536 * 1024);
  CHECK(!amount_in("vmem=1G,mem=", "mem"));
}

TEST_CASE("a reason that this build does not know is shown as it is") {
  JobStatus status;
  status.state = JobState::pending;
  status.reason = "SolarFlare";
  CHECK(status.explanation() == "waits: SolarFlare");
  status.reason = "QOSGrpBillingMinutes";
  CHECK(status.explanation() == "is kept back by a limit (QOSGrpBillingMinutes)");
}

TEST_CASE("only a limit of the kind that the reason names, and that is broken, is blamed") {
  const Demand demand{.resources = "cpu=8,node=2,gres/gpu=2", .minutes = 10};
  const Allowances allowances{{"QOS a", Per::job, Measure::amount, "node", 1},
                              {"QOS a", Per::job, Measure::amount, "cpu", 8},
                              {"QOS a", Per::node, Measure::amount, "cpu", 3},
                              {"QOS a", Per::job, Measure::minutes, "gres/gpu", 19}};
  const auto blamed = [&](const char* reason) {
    const auto kind = limit_in_reason(reason);
    return kind ? broken_limit(*kind, demand, allowances) : "no limit";
  };
  CHECK(blamed("QOSMaxCpuPerJobLimit").empty());
  CHECK(blamed("QOSMaxCpuPerNode") == "it asks for 4 CPUs, and QOS a allows 3 CPUs on a node");
  CHECK_THAT(blamed("QOSMaxNodePerJobLimit"), says("2 nodes"));
  CHECK_THAT(blamed("QOSMaxGRESMinutesPerJob"), says("20 gres/gpu-minutes"));
  CHECK(blamed("QOSNotAllowed") == "no limit");
}
