// What a user's processes share: the listing behind --max-age, and other clusters' addresses.

#include <cstdlib>

#include "cluster/common.hpp"

namespace {

using Counts = std::map<std::string, int>;
const Counts one_listing{{"REQUEST_JOB_USER_INFO", 1}};
const std::string cached = "sdirect status --max-age 1h --format {state} ";

/// A folder that no other test's actions reach.
struct OwnCache : Workspace {
  OwnCache() { setenv("XDG_RUNTIME_DIR", folder.c_str(), 1); }
};

Counts cost(const std::string& command) {
  return requests_during([&] { must(command); });
}

}  // namespace

#define CACHE_TEST(name) TEST_CASE_METHOD(OwnCache, name)

CACHE_TEST("500 calls with --max-age cost one request, and give what a plain call gives") {
  const PrivateCluster cluster({.nodes = 2});
  submit("-H -a 1-9:2,20 -t 5 --wrap true");
  submit("-H -n1 : -n1 --wrap true");
  sh("sdirect submit --wait -N2 -J 'é\n' --wrap 'exit 3'");
  CHECK(cost("yes 4 | head -500 | xargs -P25 -n1 " + cached + " >states || [ $? = 141 ]") ==
        one_listing);
  CHECK(must("uniq -c states | xargs") == "500 FAILED");
  for (const char* jobs : {"", "1 2 4", "own:1_3 2+1"}) {
    const std::string plain = must(fmt::format("sdirect status --json --tasks {}", jobs));
    CHECK(cost(fmt::format("sdirect status --json --tasks --max-age 1h {} >shared", jobs)).empty());
    CHECK(read("shared") == plain + "\n");
  }
  CHECK_THAT(must("strace -f -e trace=openat,socket " + cached + "4 2>&1"),
             !says("slurm.conf") && !says("socket("));
  CHECK(must("stat -c %a sdirect sdirect/* | sort -u | xargs") == "600 700");
}

CACHE_TEST("a shared answer is never older than asked, nor than our own last action") {
  const PrivateCluster cluster({});
  for (int job = 0; job < 3; ++job) submit("-H --wrap true");
  CHECK(must(cached + "1") == "PENDING");
  must("scancel 1");
  CHECK(must(cached + "1") == "PENDING");
  CHECK(must("sleep 0.3; sdirect status --max-age 250ms --format {state} 1") == "CANCELLED");

  must("sdirect cancel 2");
  CHECK(must(cached + "2") == "CANCELLED");
  write("site.toml", "submit = 'sbatch'");
  for (const char* action : {"sdirect hold 3", "sdirect submit -H --wrap true",
                             "SDIRECT_SITE_CONFIG=site.toml sdirect submit -H --wrap true"}) {
    must(action);
    CHECK(cost(cached + "3") == one_listing);
  }

  const std::string newcomer = must("sbatch --parsable -H --wrap true");
  CHECK(cost(cached + newcomer + " >state") == Counts{{"REQUEST_JOB_INFO_SINGLE", 1}});
  CHECK(read("state") == "PENDING\n");
}

CACHE_TEST("a listing that was under way during an action is not kept") {
  const PrivateCluster cluster({});
  submit("-H --wrap true");
  must("sdirect status --max-age 0");
  // The reply has come, and the file is held back.
  auto slow = start(
      "strace -o trace -e trace=/^rename -e inject=/^rename:delay_enter=2s sdirect status "
      "--max-age 0 own:1");
  await_text("trace", "rename");
  must("sdirect cancel 1");
  slow.get();
  CHECK(must(cached + "1") == "CANCELLED");
}

CACHE_TEST(
    "a shared listing is ignored if it is damaged, open to others, or of another configuration") {
  const PrivateCluster first({.name = "first"});
  submit("-H -J mine --wrap true");
  for (const char* damage :
       {"sed -i s/mine/mind/ $file", "truncate -s 100 $file", "echo >$file", "chmod 666 $file",
        "mv $file moved; ln -s ../moved $file", "rm $file; mkfifo $file", "touch $SLURM_CONF"}) {
    CAPTURE(damage);
    must("sdirect status --max-age 0");
    must(fmt::format("file=$(ls sdirect/jobs-* | grep -v lock); {}", damage));
    CHECK(cost("sdirect status --max-age 1h --format {name} 1 >name").size() == 1);
    CHECK(read("name") == "mine\n");
  }
  must("chmod 777 sdirect");
  CHECK(cost(cached + "1") == Counts{{"REQUEST_JOB_INFO_SINGLE", 1}});
  must("chmod 700 sdirect");

  const PrivateCluster second({.name = "second"});
  must("sbatch -H -J other --wrap true");
  CHECK(must("sdirect status --max-age 1h --format '{job} {name}' 1") == "second:1 other");
}

CACHE_TEST("those who wait for a refresh share its failure, and the next call tries again") {
  const PrivateCluster cluster({.lines = {"MessageTimeout=2"}});
  submit("-H --wrap true");
  cluster.stop("slurmctld");
  CHECK(sh("for call in $(seq 60); do timeout 20 " + cached +
           "1 & done 2>&1 | grep -c 'cannot reach'")
            .out == "60\n");
  cluster.start_controller();
  CHECK(must(cached + "1") == "PENDING");
}

CACHE_TEST("a remembered address serves reads alone, and only while it is the cluster's") {
  const PrivateCluster near({.name = "near", .lines = {"MessageTimeout=2"}, .accounting = true});
  const PrivateCluster far({.name = "far", .accounting_of = &near});
  const PrivateCluster other({.name = "other", .accounting_of = &near});
  must("sbatch -H -J others --wrap true");
  const auto port_of = [](const PrivateCluster& cluster) {
    return must("grep SlurmctldPort " + (cluster.folder / "slurm.conf").native());
  };
  const std::string far_port = port_of(far);
  near.make_local();
  submit("-H -M far -J fars --wrap true");
  const auto asks_accounting = [&](const std::string& command) {
    return sh(fmt::format("strace -f -e trace=connect sdirect {} 2>&1 | grep -q 'htons({})'",
                          command, near.database().substr(6)))
               .code == 0;
  };
  CHECK(!asks_accounting("status far:1"));
  CHECK(asks_accounting("hold far:1"));
  CHECK(asks_accounting("submit -H -M far --wrap true"));

  const auto move = [&](const PrivateCluster& cluster, const std::string& name,
                        const std::string& port) {
    cluster.make_local();
    cluster.reconfigure(port);
    near.make_local();
    eventually("the new address", [&] {
      return port.ends_with("=" + must("sacctmgr -nP list cluster format=controlport " + name));
    });
  };
  const auto next_to = [](const std::string& port, int step) {
    return fmt::format("SlurmctldPort={}", std::stoi(port.substr(port.find('=') + 1)) + step);
  };
  move(far, "far", next_to(far_port, 5));
  move(other, "other", far_port);
  CHECK(status("far:1")["name"] == "fars");
  CHECK(!asks_accounting("status far:1"));
  move(far, "far", next_to(far_port, 6));
  CHECK(status("far:1")["name"] == "fars");
}
