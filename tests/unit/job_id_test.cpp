#include "sdirect/job_id.hpp"

#include <cstdlib>
#include <random>

#include "sdirect/duration.hpp"
#include "sdirect/error.hpp"
#include "support/checks.hpp"

using namespace sdirect;
using namespace std::chrono_literals;

TEST_CASE("job references are read in every spelling") {
  const auto [text, printed] = GENERATE(table<std::string, std::string>({
      {"12", "12"},
      {"Alpha:12", "alpha:12"},
      {"51245;mogonki", "mogonki:51245"},
      {"12_7;beta", "beta:12_7"},
      {"my_site-2:12_0", "my_site-2:12_0"},
      {"12_[1-9:2,12]", "12_[1-9:2,12]"},
      {"alpha:12_[1-9:2]", "alpha:12_[1-9:2]"},
      {"12_[0-9%2]", "12_[0-9]"},
      {"alpha:12+1", "alpha:12+1"},
  }));
  CHECK(JobId::parse(text).to_string() == printed);
}

TEST_CASE("what is no job reference is refused") {
  const std::string text =
      GENERATE(as<std::string>(), "", "0", "-1", "12.0", "12_", "12_x", "12+", ":12",
               "alpha:", "12;", "a:12;b", "12_[", "12_[]", "12_[3-1]", "12_[1-4:0]", "4294967296",
               "4294967294", "12_4000001", "12_1+1", "a b:1");
  CAPTURE(text);
  CHECK_THROWS_AS(JobId::parse(text), BadInput);
}

TEST_CASE("each item of a list stands alone") {
  std::string printed;
  for (const JobId& job : JobId::parse_list(
           "\xEF\xBB\xBF"
           "beta:1,2 3_[1,3]\r\n\r\n"
           "Submitted batch job 4\nSubmitted batch job 5 on cluster beta\r\n6;beta")) {
    printed += job.to_string() + " ";
  }
  CHECK(printed == "beta:1 2 3_[1,3] 4 beta:5 beta:6 ");
}

TEST_CASE("self ignores array variables that an enclosing job left behind") {
  setenv("SLURM_CLUSTER_NAME", "beta", 1);
  setenv("SLURM_ARRAY_JOB_ID", "12", 1);
  setenv("SLURM_ARRAY_TASK_ID", "3", 1);
  setenv("SLURM_JOB_ID", "12", 1);
  CHECK(JobId::self().to_string() == "beta:12_3");
  setenv("SLURM_JOB_ID", "40", 1);
  CHECK(JobId::self().to_string() == "beta:40");
}

TEST_CASE("an index set survives printing") {
  std::minstd_rand random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::uint32_t> indices(1 + (random() % 30));
    for (auto& index : indices) index = static_cast<std::uint32_t>(random() % 40);
    const IndexSet set(indices);
    REQUIRE(IndexSet::parse(set.to_string()) == set);
  }
  CHECK(IndexSet::parse("0-4000000").size() == 4'000'001);
  CHECK_THROWS_WITH(IndexSet::parse("0-4000000,0-4000000"), says("more indices"));
}

TEST_CASE("durations take units") {
  CHECK(parse_duration("90") == 90s);
  CHECK(parse_duration("0.25") == 250ms);
  CHECK(parse_duration("1h30m") == 90min);
  CHECK(parse_duration("1.5d") == 36h);
  for (const char* text : {"", "-1", "1h30", "s", "1:30", "5x", "1e9", "99999999d"}) {
    CHECK_THROWS_AS(parse_duration(text), BadInput);
  }
}
