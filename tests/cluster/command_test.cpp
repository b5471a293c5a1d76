#include "cluster/common.hpp"

LAB_TEST("bad usage exits 2 and names the cause") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "no command"},
      {"sbmit", "unknown command 'sbmit'"},
      {"status --jsn", "unknown option '--jsn'"},
      {"status 12x", "'12x' is not a job"},
      {"status --format {stat} 1", "{stat}"},
      {"cancel", "no job"},
      {"cancel ''", "empty argument"},
      {"cancel --signal LOUD 1", "'LOUD' is no signal"},
      {"cancel --timeout 5 1", "needs --wait"},
      {"history --since lately", "'lately' is no duration"},
      {"history --state running", "no way to end"},
      {"history 12", "unexpected argument"},
      {"nodes 1 2", "one job"},
      {"submit --partiton=x --wrap true", "the nearest is --partition"},
      {"submit --timeout 5 --wrap true", "needs --wait"},
      {"submit --sbatch-env=never --wrap true", "fill, override or ignore"},
  }));
  const Result result = sh("sdirect " + arguments);
  CAPTURE(arguments);
  CHECK(result.code == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, says(cause));
}

LAB_TEST("without a configuration, help works and the rest fails at once") {
  for (const char* command : {"", "submit", "status", "wait", "nodes", "cancel", "hold", "release",
                              "requeue", "history"}) {
    CHECK_THAT(must(fmt::format("SLURM_CONF=/absent sdirect {} --help", command)), says("sdirect"));
  }
  const Result missing = sh("SLURM_CONF=/absent timeout 30 sdirect status 1");
  CHECK(missing.code == 1);
  CHECK_THAT(missing.err, says("'/absent', which SLURM_CONF names"));

  write("broken.conf", "NoSuchKey=1\n");
  const Result broken = sh("SLURM_CONF=broken.conf sdirect wait 1");
  CHECK(broken.code == 125);
  CHECK_THAT(broken.err, says("NoSuchKey"));
}

LAB_TEST("an id that cannot be printed is not lost") {
  const Result result = sh("sdirect submit -H -J unprinted --wrap true >/dev/full");
  CHECK(result.code == 1);
  CHECK_THAT(result.err, says("submitted alpha:" + must("squeue -h -n unprinted -o %i")));
}

LAB_TEST("the command loads neither libstdc++ nor Slurm's private library") {
  CHECK_THAT(
      must("readelf -d " COMMAND_FOLDER "/sdirect"),
      says("libslurm.so") && !says("libstdc++") && !says("libslurmfull") && !says("libsdirect"));
}
