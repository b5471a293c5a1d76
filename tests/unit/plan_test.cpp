#include "request/submitted_array.hpp"
#include "support/checks.hpp"
#include "unit/planning.hpp"

using sdirect::IndexSet;

TEST_CASE_METHOD(Planning, "flags beat directives, then variables, then configured defaults") {
  configure("partition = 'd'\naccount = 'd'\nqos = 'd'\ntime = 4");
  variables = {{"SBATCH_PARTITION", "c"}, {"SBATCH_ACCOUNT", "c"}, {"SBATCH_QOS", "c"}};
  CHECK(options("-p a", "-p b -A b") == "--account=b --partition=a --qos=c --time=4");
}

TEST_CASE_METHOD(Planning, "a stronger option also removes a weaker one that it excludes") {
  configure("mem_per_gpu = '1G'\nexclusive = true");
  variables = {{"SBATCH_MEM_PER_CPU", "2G"}};
  CHECK(options("-s", "--mem=3G") == "--mem=3G --oversubscribe");
  CHECK(options("") == "--exclusive --mem-per-cpu=2G");
  CHECK_THROWS_WITH(plan("--mem-per-cpu=1", "--mem=3G"), says("exclude each other"));
}

TEST_CASE_METHOD(Planning, "a cluster's section beats the top, and the user's file the site's") {
  configure("time = 1\nqos = 'site'\n[cluster.beta]\ntime = 2\nqos = 'site'",
            sdirect::Configuration::Owner::site);
  configure("qos = 'user'");
  CHECK(options("") == "--qos=user --time=1");
  CHECK(options("", "", "beta") == "--qos=user --time=2");
}

TEST_CASE_METHOD(Planning, "a mistake in a configuration file is named with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\npartiton = 'a'", "config.toml:2: 'partiton': unknown key; the nearest is partition"},
      {"push = 'no'", "config.toml:1: 'push': expected true or false"},
      {"gpus = 2", "expected \"native\" or \"gres\""},
      {"submit = 'direct'", "only the site's file"},
      {"wait = true", "cannot have a default"},
      {"[cluster]\ntime = 5", "config.toml:2: expected a section"},
      {"[\n", "config.toml:1:"},
      {"\n\ntime = ", "config.toml:3:"},
  }));
  CHECK_THROWS_WITH(configure(text), says(message));
}

TEST_CASE_METHOD(Planning, "a configuration file may have a byte-order mark and CRLF") {
  configure("\xEF\xBB\xBFtime = 5\r\n[cluster.Alpha]\r\nqos = 'a'\r\n");
  CHECK(options("") == "--qos=a --time=5");
}

TEST_CASE_METHOD(Planning,
                 "GPUs become the equal number on each node, and the job keeps its size") {
  schedules_gpus = false;
  const auto [flags, expected] = GENERATE(table<std::string, std::string>({
      {"--gpus-per-task=1 --ntasks-per-node=4", "--gres=gpu:4 --ntasks-per-node=4"},
      {"--gpus-per-task=a100:2 -N3", "--gres=gpu:a100:2 --nodes=3"},
      {"--gpus-per-task=1 -N2 -n8", "--gres=gpu:4 --nodes=2 --ntasks-per-node=4 --ntasks=8"},
      {"--gpus-per-task=1 -n8 --ntasks-per-node=4",
       "--gres=gpu:4 --nodes=2 --ntasks-per-node=4 --ntasks=8"},
      {"--gpus-per-task=1 -N1 -n4", "--gres=gpu:4 --nodes=1 --ntasks=4"},
      {"--gpus-per-task=2 -n1", "--gres=gpu:2 --ntasks=1"},
      {"--gpus=8 --gpus-per-node=4", "--gres=gpu:4 --nodes=2"},
      {"--gpus=8 --gpus-per-node=4 -N1-4", "--gres=gpu:4 --nodes=2"},
      {"--gpus=8 --gpus-per-task=2 -N2", "--gres=gpu:4 --nodes=2 --ntasks-per-node=2 --ntasks=4"},
      {"--gpus-per-node=4 --gpus-per-task=2 -N2", "--gres=gpu:4 --nodes=2 --ntasks-per-node=2"},
      {"--gpus=1", "--gres=gpu:1"},
      {"--gpus=1 -n8", "--gres=gpu:1 --nodes=1 --ntasks=8"},
      {"--gpus=4 -N2 --gres=nic:1", "--gres=gpu:2,nic:1 --nodes=2"},
      {"--gpus-per-socket=2 --sockets-per-node=2", "--gres=gpu:4 --sockets-per-node=2"},
      {"--gpus-per-node=2", "--gpus-per-node=2"},
  }));
  CHECK(options(flags) == expected);
}

TEST_CASE_METHOD(Planning, "GPUs that settle no number for a node are refused, with what to add") {
  configure("gpus = 'gres'");
  const auto [flags, message] = GENERATE(table<std::string, std::string>({
      {"--gpus=4", "add a --nodes"},
      {"--gpus=3 -N2", "add a --nodes"},
      {"--gpus=4 -N1-2", "add a --nodes"},
      {"--gpus-per-task=1 -n8", "add an --ntasks-per-node"},
      {"--gpus-per-task=1 -n7 --ntasks-per-node=4", "add an --ntasks-per-node"},
      {"--gpus-per-socket=1", "add --sockets-per-node"},
      {"--gpus=4 -N2 --gres=gpu:1", "disagrees"},
      {"--gpus=8 --gpus-per-node=4 -N3", "add a --nodes"},
      {"--gpus=8 --gpus-per-node=4 -N3-4", "add a --nodes"},
  }));
  CHECK_THROWS_WITH(plan(flags), says(message));
}

TEST_CASE_METHOD(Planning, "GPU types whose names start alike both reach the controller") {
  CHECK(plan("-n1 --gpus-per-task=a100:1,a10:2").components.front().tres_per_task ==
        "gres/gpu:a10=2,gres/gpu:a100=1");
}

TEST_CASE("a dependency takes job references, and reaches Slurm without cluster names") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"afterok:alpha:12:alpha:13_4", "afterok:12:13_4"},
      {"afterany:12;alpha,singleton", "afterany:12,singleton"},
      {"after:alpha:12+5?afternotok:13", "after:12+5?afternotok:13"},
      {"afterok:12_[1-3]", "afterok:12_1:12_2:12_3"},
      {"alpha:12", "afterany:12"},
  }));
  CHECK(sdirect::Dependency::parse(text).to_string() == expected);
}

TEST_CASE_METHOD(Planning, "sbatch is handed only what it would not arrive at by itself") {
  cli_filters = {"lua"};
  configure("time = 5");
  variables = {{"SBATCH_PARTITION", "rome"}, {"SBATCH_QOS", "low"}};
  const sdirect::Plan handed = plan("-J 'a b'", "-p milan -a 1-3");
  CHECK(handed.sbatch_arguments == std::vector<std::string>{"--time=5", "--array=1-3",
                                                            "--job-name=a b", "--",
                                                            "/home/job.sh"});
  CHECK(handed.environment == sdirect::Environment{{"SBATCH_QOS", "low"}});
}

TEST_CASE("an array's indices are read back from its command line") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"sbatch -a 0-3 job.sh", "0-3"},
      {"sbatch -Ha0-3%2 job.sh -a 0-9", "0-3"},
      {"sbatch --arr 0-9 --array=0-3 -J job.sh job.sh", "0-3"},
      {"sbatch -a 0-3 --wrap ls -a 0-9", "0-3"},
      {"sbatch job.sh -a 0-9", ""},
      {"sbatch -a 5-9 job.sh", ""},
  }));
  const auto found = sdirect::array_in_submit_line(line, "/home/job.sh", IndexSet({0, 3}));
  CHECK(found.value_or(IndexSet()).to_string() == expected);
}
