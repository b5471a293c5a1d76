#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "cli/interrupts.hpp"
#include "cli/json.hpp"
#include "cli/parser.hpp"
#include "cli/terminal.hpp"

namespace sdirect::cli {
namespace {

constexpr auto own_options = std::to_array<Option>({
    {"push", 0, "", "submit a job that does nothing, to see if the controller can call this host"},
    {"timeout", 0, "DURATION", "cancel that job after so long; 2m if not given"},
    {"clusters", 'M', "LIST", "the clusters to check beside the local one; all if not given"},
    json_option,
});
constexpr auto groups = std::to_array<OptionGroup>({{"Options", own_options}});

void print_finding(const Finding& finding) {
  constexpr std::array tones{Tone::good, Tone::waiting, Tone::bad};
  constexpr std::size_t indent = 25;
  const std::optional<Terminal> terminal = Terminal::of(STDOUT_FILENO);
  const std::string health = fmt::format("{:7}", to_string(finding.health));
  std::string start =
      fmt::format("{}  {:16}",
                  terminal.value_or(Terminal())
                      .paint(health, tones.at(static_cast<std::size_t>(finding.health))),
                  finding.check);
  for (const std::string& text :
       {finding.message, finding.fix.empty() ? "" : "fix: " + finding.fix}) {
    if (text.empty()) continue;
    const std::string shown = printable(text);
    const std::size_t room =
        terminal && terminal->columns > indent + 10 ? terminal->columns - indent : shown.size();
    for (const std::string_view line : wrapped(shown, room))
      print(std::exchange(start, std::string(indent, ' ')).append(line));
  }
}

int doctor(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  DoctorOptions options{.clusters = given.value("clusters").value_or(""),
                        .push = given.has("push")};
  if (given.has("timeout") && !options.push) throw UsageError("--timeout needs --push");
  options.patience = given.duration("timeout").value_or(options.patience);
  // So that an interrupt leaves no job behind.
  if (options.push) options.stop = catch_interrupts();
  options.on_finding = [json = given.has("json")](const Finding& finding) {
    json ? print(to_json(finding)) : print_finding(finding);
    flush();
  };
  const std::vector<Finding> findings = diagnose(options);
  end_if_interrupted();
  return std::ranges::count(findings, Health::problem, &Finding::health) > 0 ? exit_code::error : 0;
}

}  // namespace

constinit const Command doctor_command{
    .name = "doctor",
    .summary = "check all that sdirect depends on, and say how to fix it",
    .usage = "[OPTIONS]",
    .description =
        "Check versions, configuration, authentication, clusters, accounting, SBATCH_* variables, "
        "the site's plugins and push. Exit with 1 if there is a problem. Only --push submits a "
        "job.",
    .operands = Operands::none,
    .groups = groups,
    .examples = "sdirect doctor\nsdirect doctor --push -M beta",
    .run = doctor};

}  // namespace sdirect::cli
