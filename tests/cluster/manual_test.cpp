// The manual's examples. Those that build or link are run by tests/package.

#include <regex>

#include "cluster/common.hpp"

namespace {

std::string blocks(const std::string& language, const std::string& page) {
  return must(fmt::format("tests/support/blocks {} {}", language, page));
}

Words matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

Words pages() { return sh("ls README.md docs/*.md").lines(); }

/// On clusters like the lab's, whose jobs are numbered from 1.
void run_examples(const std::string& page) {
  const PrivateCluster beta({.name = "beta", .accounting = true});
  const PrivateCluster alpha({.name = "alpha", .nodes = 4, .accounting_of = &beta});
  write("Snakefile", blocks("snakemake", page));
  const std::string script =
      std::regex_replace(blocks("sh", page), std::regex("(^|\n)(container/|cmake|~/).*"), "");
  REQUIRE_THAT(script, says("sdirect"));
  const Result result = sh("set -eo pipefail\n" + script);
  CAPTURE(result);
  CHECK(result.code == 0);
  for (const std::string& line : matches(script, "# prints (.*)"))
    CHECK_THAT("\n" + result.out, says("\n" + line + "\n"));
}

}  // namespace

LAB_TEST("the manual's examples run: README") { run_examples("README.md"); }
LAB_TEST("the manual's examples run: getting started") { run_examples("docs/getting-started.md"); }
LAB_TEST("the manual's examples run: commands") { run_examples("docs/commands.md"); }
LAB_TEST("the manual's examples run: output") { run_examples("docs/output.md"); }
LAB_TEST("the manual's examples run: integrations") { run_examples("docs/integrations.md"); }

LAB_TEST("no page of the manual has shell examples that nothing runs") {
  CHECK(must("grep -l '^```sh' docs/*.md | xargs basename -s .md | xargs") ==
        "commands getting-started installing integrations library output testing");
}

LAB_TEST("the manual's table of Slurm's commands works") {
  const PrivateCluster cluster({.accounting = true});
  const Words commands = matches(read("docs/from-slurm.md"), R"(\| `(sdirect [^`]*)` \|\n)");
  REQUIRE(commands.size() >= 20);
  for (const std::string& command : commands) {
    const bool needs_waiting_job = std::regex_search(command, std::regex("hold|release"));
    const std::string job = submit(needs_waiting_job ? "-H --wrap true" : "--wait --wrap true");
    std::string line = std::regex_replace(command, std::regex("JOB"), job);
    line = std::regex_replace(line, std::regex("SCRIPT"), "examples/hello.sh");
    const Result result = sh(std::regex_replace(line, std::regex("PROGRAM"), "true"));
    CAPTURE(command, result);
    CHECK(result.code == 0);
  }
}

LAB_TEST("the manual's configuration files are accepted") {
  for (const char* page : {"docs/configuration.md", "docs/administration.md"}) {
    write("site.toml", blocks("toml", page));
    REQUIRE(read("site.toml").size() > 20);
    CHECK_THAT(must("SDIRECT_SITE_CONFIG=site.toml sdirect submit --dry-run --wrap true"),
               says("direct"));
  }
}

LAB_TEST("the manual's links lead somewhere") {
  for (const std::string& page : pages()) {
    for (const std::string& link : matches(read(page), R"(\]\(([^)]*)\))")) {
      const auto mark = link.find('#');
      const std::filesystem::path parent = std::filesystem::path(page).parent_path();
      const std::string target = mark == 0 ? page : (parent / link.substr(0, mark)).native();
      CAPTURE(page, link);
      REQUIRE(std::filesystem::exists(target));
      if (mark == std::string::npos) continue;
      const std::string anchors =
          must("sed -n 's/^#* /#/p' " + target + " | tr 'A-Z ' a-z- | tr -cd '#a-z0-9\\n-'");
      CHECK_THAT(anchors + "\n", says(link.substr(mark) + "\n"));
    }
  }
}
