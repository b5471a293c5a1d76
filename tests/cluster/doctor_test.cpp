#include <csignal>
#include "cluster/common.hpp"

namespace {

/// The findings that are not ok, a line each. It checks that each has a fix.
std::string troubles(const std::string& command, int code) {
  const Result result = sh(command + " --json");
  CAPTURE(result);
  CHECK(result.code == code);
  std::string text;
  for (const std::string& line : result.lines()) {
    const Json finding = Json::parse(line);
    if (finding["health"] == "ok") continue;
    REQUIRE(finding["fix"].is_string());
    text += fmt::format("{} {}: {} / {}\n", finding["health"].get<std::string>(),
                        finding["check"].get<std::string>(), finding["message"].get<std::string>(),
                        finding["fix"].get<std::string>());
  }
  return text;
}

}  // namespace

LAB_TEST("the doctor checks everything, and submits a job only when asked") {
  const PrivateCluster cluster({.accounting = true});
  CHECK(must("sdirect doctor --json | jq -r .check | sort -u | paste -sd' '") ==
        "accounting authentication clusters configuration environment plugins push versions");
  CHECK(must("squeue -h -t all").empty());
  CHECK_THAT(must("sdirect doctor --push"),
             says("own called at the end of own:1") && !says("problem"));

  must("scontrol update partition=main state=down");
  CHECK_THAT(must("sdirect doctor --push --timeout 500ms"), says("own:2"));
  CHECK(field("2", "JobState") == "CANCELLED");
}

LAB_TEST("the doctor names each daemon that is down") {
  const PrivateCluster near(
      {.name = "near", .lines = {"MessageTimeout=2"}, .accounting = true, .munge = true});
  const PrivateCluster far({.name = "far", .accounting_of = &near});
  near.make_local();
  far.signal("slurmctld", SIGSTOP);
  CHECK_THAT(troubles("sdirect doctor", 1),
             says("problem clusters: cannot reach the controller of far"));
  far.signal("slurmctld", SIGKILL);
  eventually("accounting to notice",
             [] { return must("sacctmgr -nP list cluster far format=controlport") == "0"; });
  CHECK_THAT(troubles("sdirect doctor", 0),
             says("warning clusters: accounting has no address for far"));
  CHECK_THAT(troubles("sdirect doctor -M typo", 1), says("there is no cluster 'typo'"));
  near.stop("slurmdbd");
  CHECK_THAT(troubles("sdirect doctor", 1), says("problem accounting"));
  near.stop("munged");
  CHECK_THAT(troubles("sdirect doctor", 1), says("problem authentication") && says("munged"));
  near.start_munge();
}

LAB_TEST("the doctor finds what is wrong on this host") {
  const PrivateCluster cluster({});
  write("broken.conf", "NoSuchKey=1\n");
  write("broken.toml", "partiton = 'x'\n");
  write("site.toml", "submit = 'sbatch'\n");
  must("mkdir bin; printf '#!/bin/sh\\necho slurm 20.11.9\\n' >bin/sbatch; chmod +x bin/sbatch");
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"", 0, "warning accounting: there is none"},
      {"SLURM_CONF=broken.conf", 1, "NoSuchKey"},
      {"SLURM_CONF=/absent", 1, "problem configuration"},
      {"SDIRECT_CONFIG=broken.toml", 1, "broken.toml:1"},
      {"SBATCH_PARTITION=rome", 0, "SBATCH_PARTITION gives --partition=rome"},
      {"SBATCH_TIME=5", 0, "SBATCH_TIME is set, but is no variable"},
      {"SBATCH_TIMELIMIT=soon", 1, "no job can be submitted"},
      {"SDIRECT_SITE_CONFIG=site.toml", 0,
       "go through sbatch, which is slower, as the site's configuration"},
      {"PATH=$PWD/bin:$PATH", 0, "20.11.9"},
      {"LD_PRELOAD=" TEST_FOLDER "/other_release.so", 1, "problem versions"}};
  for (const auto& [variable, code, words] : cases)
    CHECK_THAT(troubles(variable + " sdirect doctor", code), says(words));

  write(cluster.folder / "plugstack.conf", "optional " TEST_FOLDER "/spank_greeting.so\n");
  CHECK_THAT(troubles("sdirect doctor", 0),
             says("the SPANK plugin spank_greeting.so") && says("inert_spank_plugins"));
}
