#include "cli/help.hpp"

#include <fmt/format.h>

#include <utility>
#include "cli/console.hpp"

namespace sdirect::cli {
namespace {

constexpr std::size_t page_width = 79;

void print_paragraph(std::string_view text) {
  print("");
  for (const std::string_view line : wrapped(text, page_width)) print(line);
}

void print_option(const Option& option) {
  constexpr std::size_t indent = 30;
  std::string start = fmt::format(
      "  {:3} {}", option.letter != 0 ? fmt::format("-{},", option.letter) : "", long_form(option));
  if (start.size() + 2 > indent) print(std::exchange(start, ""));
  for (const std::string_view line : wrapped(option.help, page_width - indent))
    print(fmt::format("{:{}}{}", std::exchange(start, ""), indent, line));
}

}  // namespace

std::string long_form(const Option& option) {
  if (option.value.starts_with('['))
    return fmt::format("--{}[={}", option.name, option.value.substr(1));
  return fmt::format("--{}{}{}", option.name, option.value.empty() ? "" : "=", option.value);
}

void print_overview() {
  print(fmt::format("usage: sdirect COMMAND [ARGUMENTS...]\n\nCommands that {}:", program_summary));
  for (const Command* command : all_commands())
    print(fmt::format("  {:12}{}", command->name, command->summary));
  print_paragraph(job_forms);
  print(
      "\nExamples:\n"
      "  job=$(sdirect submit train.sh) && sdirect logs --follow $job\n"
      "  sdirect run -N2 -- srun hostname\n"
      "  sdirect watch --help");
}

void print_help(const Command& command, Extent extent) {
  const char* start = "usage:";
  for (const std::string_view form : pieces_of(command.usage, '\n'))
    print(fmt::format("{:6} sdirect {} {}", std::exchange(start, ""), command.name, form));
  print_paragraph(command.description);
  for (const Section& section : sections_of(command, extent)) {
    print(fmt::format("\n{}:", section.title));
    for (const Option& option : section.options) print_option(option);
  }
  print("\nExamples:");
  for (const std::string_view example : pieces_of(command.examples, '\n'))
    print(fmt::format("  {}", example));
}

}  // namespace sdirect::cli
