#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/parser.hpp"

namespace sdirect::cli {
namespace {

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options;
  for (const Section& section : sections_of(command, Extent::all))
    options.insert(options.end(), section.options.begin(), section.options.end());
  return options;
}

bool needs_value(const Option& option) {
  return !option.value.empty() && !option.value.starts_with('[');
}

bool takes_file(const Option& option) {
  return option.value == "FILE" || option.value == "FOLDER" || option.value == "PATTERN" ||
         option.value == "PATH";
}

/// The words between bars, with spaces between them; empty if the text is no such list.
std::string choices_in(std::string_view text) {
  const std::vector<std::string_view> words = pieces_of(text, '|');
  const bool listed = words.size() > 1 && std::ranges::none_of(text, [](char letter) {
                        return (letter >= 'A' && letter <= 'Z') || letter == '[';
                      });
  return listed ? fmt::format("{}", fmt::join(words, " ")) : "";
}

std::string command_names() {
  std::vector<std::string_view> names;
  for (const Command* command : all_commands()) names.push_back(command->name);
  return fmt::format("{}", fmt::join(names, " "));
}

std::string words_for(const Command& command) {
  const std::string choices = choices_in(command.usage);
  return choices.empty() ? command_names() : choices;
}

bool takes_jobs(const Command& command) {
  return command.operands != Operands::none && command.operands < Operands::word;
}

// Bash splits words at = and :, so the line is split again here, and the head of the word is taken
// off what is offered.
constexpr std::string_view bash_start = R"sh(_sdirect() {
  local line=${COMP_LINE:0:COMP_POINT} all word previous options='' valued='' operands='' offer=''
  read -ra all <<<"$line"
  [[ $line == *[[:space:]] ]] && all+=('')
  word=${all[-1]} previous=${all[-2]}
  if [[ $word == --*=* ]]; then previous=${word%%=*} word=${word#*=}; fi
  COMPREPLY=()
  case ${#all[@]}:${all[1]} in)sh";

constexpr std::string_view bash_end = R"sh(  esac
  if [[ " $valued " == *" $previous="* ]]; then
    offer=" $valued " offer=${offer#*" $previous="} offer=${offer%% *} offer=${offer//,/ }
  elif [[ $word == -* && " ${all[*]:0:${#all[@]}-1} " != *" -- "* ]]; then
    offer=$options
  else
    offer=$operands
  fi
  case $offer in
    @files) compopt -o default 2>/dev/null; return ;;
    @jobs) offer=$("${all[0]}" status --format '{job}' 2>/dev/null) ;;
    @program)
      compopt -o default 2>/dev/null
      [[ $previous == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word")
      return ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
  if [[ $word == *:* && $COMP_WORDBREAKS == *:* ]]; then COMPREPLY=("${COMPREPLY[@]#"${word%:*}":}"); fi
}
complete -F _sdirect sdirect)sh";

std::string bash_operands(const Command& command) {
  switch (command.operands) {
    case Operands::none: return "";
    case Operands::word: return words_for(command);
    case Operands::script: return "@files";
    case Operands::program: return "@program";
    default: return "@jobs";
  }
}

void print_bash() {
  print(bash_start);
  print(fmt::format("    2:*) options='--help --version' operands='{}' ;;", command_names()));
  for (const Command* command : all_commands()) {
    std::vector<std::string> names;
    std::vector<std::string> valued;
    for (const Option& option : options_of(*command)) {
      names.push_back(fmt::format("--{}", option.name));
      if (!needs_value(option)) continue;
      std::string offer = takes_file(option) ? "@files" : choices_in(option.value);
      std::ranges::replace(offer, ' ', ',');
      valued.push_back(fmt::format("--{}={}", option.name, offer));
      if (option.letter != 0) valued.push_back(fmt::format("-{}={}", option.letter, offer));
    }
    print(fmt::format("    *:{})\n      options='{}'\n      valued='{}'\n      operands='{}' ;;",
                      command->name, fmt::join(names, " "), fmt::join(valued, " "),
                      bash_operands(*command)));
  }
  print(bash_end);
}

/// For a description inside single quotes.
std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("[]:\\").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter == '\'' ? "'\\''" : std::string(1, letter);
  }
  return escaped;
}

void print_zsh_option(const Option& option) {
  std::string rest = fmt::format("[{}]", zsh_text(option.help));
  if (!option.value.empty()) {
    const std::string choices = choices_in(option.value);
    const std::string offer = choices.empty() ? " " : "(" + choices + ")";
    rest += fmt::format("{}:{}:{}", needs_value(option) ? "" : ":", zsh_text(option.value),
                        takes_file(option) ? "_files" : offer);
  }
  const char* joint = needs_value(option) ? "=" : "=-";
  print(fmt::format("      '--{}{}{}' \\", option.name, option.value.empty() ? "" : joint, rest));
  if (option.letter == 0) return;
  joint = needs_value(option) ? "+" : "-";
  print(fmt::format("      '-{}{}{}' \\", option.letter, option.value.empty() ? "" : joint, rest));
}

std::string zsh_operands(const Command& command) {
  if (takes_jobs(command)) return "'*:job:_sdirect_jobs'";
  if (command.operands == Operands::word) return fmt::format("':word:({})'", words_for(command));
  if (command.operands == Operands::script) return "'*:script:_files'";
  return command.operands == Operands::program
             ? "'(-)1:program:_command_names -e' '*:argument:_files'"
             : "";
}

void print_zsh() {
  print(R"sh(#compdef sdirect

_sdirect_jobs() {
  compadd -- ${(f)"$(sdirect status --format '{job}' 2>/dev/null)"}
}

_sdirect() {
  if (( CURRENT == 2 )); then
    local -a subcommands=()sh");
  for (const Command* command : all_commands())
    print(fmt::format("      '{}:{}'", command->name, zsh_text(command->summary)));
  print(
      "    )\n    _describe command subcommands\n    return\n  fi\n  shift words\n"
      "  (( CURRENT-- ))\n  case $words[1] in");
  for (const Command* command : all_commands()) {
    print(fmt::format("    {}) _arguments -s -S \\", command->name));
    for (const Option& option : options_of(*command)) print_zsh_option(option);
    print(fmt::format("      {} ;;", zsh_operands(*command)));
  }
  print(R"sh(  esac
}

# The file may be on $fpath, or be sourced.
if [[ $funcstack[1] == _sdirect ]]; then _sdirect "$@"; else compdef _sdirect sdirect; fi)sh");
}

int completion(const Command& command, Arguments arguments) {
  const Given given = parse(command, arguments);
  const std::string shell = given.operands.empty() ? "" : given.operands.front();
  if (shell != "bash" && shell != "zsh") throw UsageError("completion takes bash or zsh");
  shell == "bash" ? print_bash() : print_zsh();
  return 0;
}

}  // namespace

constinit const Command completion_command{
    .name = "completion",
    .summary = "print the script that completes these commands in a shell",
    .usage = "bash|zsh",
    .description = "Print a script that completes commands, options and your jobs' ids.",
    .operands = Operands::word,
    .groups = {},
    .examples = "source <(sdirect completion bash)",
    .run = completion};

}  // namespace sdirect::cli
