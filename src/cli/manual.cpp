#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "sdirect/version.hpp"

namespace sdirect::cli {
namespace {

constexpr std::string_view exit_codes =
    "wait, run and submit --wait exit with 0 only if everything succeeded, and else with the "
    "highest of the jobs' codes: 128 + signal, or the exit code, or 1. They exit with 124 after a "
    "time-out, and with 125 if sdirect could not do its part or an outcome cannot be known. The "
    "others exit with 0, with 1 after an error, with 2 after bad usage, and with 124 after a "
    "time-out.";

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

void print_text(std::string_view text) {
  for (const std::string_view line : wrapped(text, 60)) print(roff(line));
}

void print_item(std::string_view term, std::string_view text) {
  print(fmt::format(".TP\n\\fB{}\\fR", roff(term)));
  print_text(text);
}

void print_head(const std::string& page, std::string_view summary) {
  std::string title = page;
  std::ranges::transform(title, title.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  print(fmt::format(".TH {} 1 \"\" \"sdirect {}\"\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS", title,
                    version(), roff(page), roff(summary)));
}

void print_page(const Command& command) {
  print_head(fmt::format("sdirect-{}", command.name), command.summary);
  const char* start = "";
  for (const std::string_view form : pieces_of(command.usage, '\n'))
    print(fmt::format("{}.B sdirect {}\n{}", std::exchange(start, ".br\n"), command.name,
                      roff(form)));
  print(".SH DESCRIPTION");
  print_text(command.description);
  start = ".SH OPTIONS\n";
  for (const Section& section : sections_of(command, Extent::all)) {
    print(fmt::format("{}.SS \"{}\"", std::exchange(start, ""), roff(section.title)));
    for (const Option& option : section.options) {
      print_item(
          (option.letter != 0 ? fmt::format("-{}, ", option.letter) : "") + long_form(option),
          option.help);
    }
  }
  print(".SH EXAMPLES\n.nf");
  for (const std::string_view example : pieces_of(command.examples, '\n')) print(roff(example));
  print(".fi\n.SH SEE ALSO\n.BR sdirect (1)");
}

void print_main_page() {
  print_head("sdirect", program_summary);
  print(".B sdirect\nCOMMAND [ARGUMENTS...]\n.SH DESCRIPTION");
  print_text(job_forms);
  print(".SH COMMANDS");
  for (const Command* command : all_commands())
    print_item(fmt::format("sdirect-{}(1)", command->name), command->summary);
  print(".SH ENVIRONMENT");
  print_item("SLURM_CLUSTERS", "the clusters that bare ids belong to, and that jobs go to");
  print_item("SBATCH_*", "options that neither a flag nor the script sets");
  print_item("SDIRECT_CONFIG, SDIRECT_SITE_CONFIG", "in place of the files below");
  print_item("NO_COLOR", "turns colour off");
  print(".SH FILES");
  print_item("/etc/sdirect.toml", "the site's defaults");
  print_item("~/.config/sdirect/config.toml", "yours");
  print(".SH EXIT STATUS");
  print_text(exit_codes);
}

int manual(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  if (given.operands.empty()) {
    print_main_page();
  } else {
    print_page(find_command(given.operands.front()));
  }
  return 0;
}

}  // namespace

constinit const Command manual_command{
    .name = "manual",
    .summary = "print a manual page, for man",
    .usage = "[COMMAND]",
    .description = "Print the source of a command's manual page, or of the main one.",
    .operands = Operands::word,
    .groups = {},
    .examples = "sdirect manual submit | man -l -",
    .run = manual};

}  // namespace sdirect::cli
