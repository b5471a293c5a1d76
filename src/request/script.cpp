#include "request/script.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/text.hpp"
#include "sdirect/job_request.hpp"

namespace sdirect {
namespace {

/// Walks the lines of a text without listing them.
class Lines {
 public:
  explicit Lines(std::string_view all) : rest_(all) {}

  bool next() {
    if (!rest_ || rest_->empty()) return false;
    const auto [head, tail] = cut(*rest_, '\n');
    text = head;
    rest_ = tail;
    ++number;
    return true;
  }

  std::string_view text;
  std::size_t number = 0;

 private:
  std::optional<std::string_view> rest_;
};

/// What follows #SBATCH, or its old form #SLURM, at the very start of a line.
std::optional<std::string_view> directive_text(std::string_view line) {
  for (const std::string_view word : {"#SBATCH", "#SLURM"}) {
    if (line.starts_with(word)) return line.substr(word.size());
  }
  return std::nullopt;
}

bool is_command(std::string_view line) {
  const std::string_view text = trim(line);
  return !text.empty() && text.front() != '#';
}

bool starts_component(std::string_view text) {
  text = trim(text);
  const std::string word = to_lower(text.substr(0, text.find_first_of(white_space)));
  return word == "hetjob" || word == "packjob";
}

/// Takes the next word off the line. sbatch ends the line at a word that comes out empty.
std::string take_word(std::string_view& line, bool backslash_protects_space) {
  line = line.substr(std::min(line.find_first_not_of(white_space), line.size()));
  std::string word;
  char open_quote = 0;
  bool escaped = false;
  for (; !line.empty(); line.remove_prefix(1)) {
    const char letter = line.front();
    const bool protects = escaped && backslash_protects_space && letter == ' ';
    if (open_quote == 0 && ((is_space(letter) && !protects) || (letter == '#' && !escaped))) break;
    const bool special = !std::exchange(escaped, false);
    if (special && letter == '\\') {
      escaped = true;
    } else if (special && letter == open_quote) {
      open_quote = 0;
    } else if (special && open_quote == 0 && (letter == '"' || letter == '\'')) {
      open_quote = letter;
    } else {
      word += letter;
    }
  }
  if (open_quote != 0) throw BadInput(fmt::format("a {} is not closed", open_quote));
  return word;
}

/// The words of one component's directives, which sbatch reads as one command line.
struct Header {
  std::vector<std::string> words;
  std::vector<std::size_t> lines;
};

class DirectiveReader {
 public:
  DirectiveReader(std::string_view name, const Grammar& grammar, const Dialect& dialect)
      : name_(name), grammar_(&grammar), dialect_(&dialect) {}

  Directives read(std::string_view script) {
    Lines line(script);
    while (line.next() && !is_command(line.text)) read_comment(line);
    finish_component();
    note_late_directive(line);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string place(std::size_t line) const {
    return fmt::format("{}:{}", name_, line);
  }

  void note(std::size_t line, std::string_view text) {
    result_.notes.push_back(fmt::format("{}: {}", place(line), text));
  }

  void read_comment(const Lines& line) {
    const auto text = directive_text(line.text);
    if (!text) {
      if (trim(line.text).starts_with("#SBATCH")) {
        note(line.number, "this #SBATCH line is indented, so it is ignored, as by sbatch");
      }
      return;
    }
    if (starts_component(*text)) {
      finish_component();
      if (split_words(*text).size() > 1) {
        note(line.number, "what follows hetjob on its line is ignored, as by sbatch");
      }
      return;
    }
    try {
      for (std::string& word : split_words(*text, dialect_->backslash_protects_space)) {
        if (word.starts_with(':') && has_text(*text, " " + word)) {
          throw BadInput("a ':' cannot start a word; components are divided by #SBATCH hetjob");
        }
        header_.words.push_back(std::move(word));
        header_.lines.push_back(line.number);
      }
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", place(line.number), error.what()));
    }
  }

  [[nodiscard]] ParsedWords parse_header() const {
    try {
      ParsedWords parsed = grammar_->parse(header_.words);
      if (parsed.operands == header_.words.size()) return parsed;
      const std::string& word = header_.words[parsed.operands];
      const std::string_view pasted = pasted_character(word);
      throw BadWord(parsed.operands,
                    pasted.empty() ? quote(word) +
                                         " is no option; quote a value that has spaces, and put "
                                         "no space around ="
                                   : fmt::format("{} has {}", quote(word), pasted));
    } catch (const BadWord& error) {
      throw BadInput(fmt::format("{}: {}", place(header_.lines[error.position]), error.what()));
    }
  }

  void finish_component() {
    Settings& settings = result_.components.emplace_back();
    for (ParsedWords::Use& use : parse_header().uses) {
      const std::size_t line = header_.lines[use.position];
      if (use.option->is(Option::command_line_only)) {
        note(line, fmt::format("--{} works only on the command line", use.option->name));
      } else {
        settings.push_back({use.option, std::move(use.value), Origin::directive, place(line)});
      }
    }
    header_ = {};
  }

  void note_late_directive(Lines& line) {
    const std::size_t first_command = line.number;
    // After a here-document starts, such lines may belong to a script that this one writes.
    while (!has_text(line.text, "<<") && line.next()) {
      if (!trim(line.text).starts_with("#SBATCH")) continue;
      note(line.number, fmt::format("#SBATCH lines after the first command, on line {}, are "
                                    "ignored, as by sbatch",
                                    first_command));
      return;
    }
  }

  std::string_view name_;
  const Grammar* grammar_;
  const Dialect* dialect_;
  Header header_;
  Directives result_;
};

void unify_line_ends(std::string& text) {
  if (!contains(text, '\r')) return;
  if (!contains(text, '\n')) {
    std::ranges::replace(text, '\r', '\n');
    return;
  }
  std::size_t kept = 0;
  for (const char letter : text) {
    while (letter == '\n' && kept > 0 && text[kept - 1] == '\r') --kept;
    text[kept++] = letter;
  }
  // The last line of such a file may have its CR but no LF.
  if (kept < text.size() && text[kept - 1] == '\r') --kept;
  text.resize(kept);
}

}  // namespace

std::string clean_script(std::string text, std::string_view name) {
  const auto reject = [&](std::string_view cause) {
    return BadInput(fmt::format("{} {}", name, cause));
  };
  if (text.size() > JobRequest::max_script_size) throw reject("is over the limit of 512 MiB");
  for (const std::string_view start : {std::string_view("\xFF\xFE"), std::string_view("\xFE\xFF"),
                                       std::string_view("#\0", 2), std::string_view("\0#", 2)}) {
    if (text.starts_with(start)) throw reject("is UTF-16 text from line 1 on: save it as UTF-8");
  }
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (trim(text).empty()) throw reject("is empty");
  if (const auto nul = text.find('\0'); nul != std::string::npos) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, nul), '\n');
    throw reject(fmt::format("is not text: line {} has a NUL byte", line));
  }
  if (!text.starts_with("#!")) {
    throw reject(trim(text).starts_with("#!")
                     ? "has blank space before its #!, which must open line 1"
                     : "is no batch script: line 1 must name an interpreter, as in #!/bin/sh");
  }
  unify_line_ends(text);
  return text;
}

std::vector<std::string> split_words(std::string_view line, bool backslash_protects_space) {
  std::vector<std::string> words;
  while (true) {
    std::string word = take_word(line, backslash_protects_space);
    if (word.empty()) return words;
    words.push_back(std::move(word));
  }
}

std::vector<std::string> split_arguments(std::string_view line) {
  std::vector<std::string> words;
  while (!trim(line).empty() && !trim(line).starts_with('#')) {
    words.push_back(take_word(line, true));
    if (line.starts_with('#')) throw BadInput("put a word that has a # in quotes");
  }
  return words;
}

Directives read_directives(std::string_view script, std::string_view name, const Grammar& grammar,
                           const Dialect& dialect) {
  return DirectiveReader(name, grammar, dialect).read(script);
}

std::vector<std::string> directive_words(std::string_view script) {
  std::vector<std::string> words;
  for (Lines line(script); line.next() && !is_command(line.text);) {
    std::ranges::move(split_words(directive_text(line.text).value_or("")),
                      std::back_inserter(words));
  }
  return words;
}

bool has_foreign_directives(std::string_view script) {
  // sbatch looks on past the first command, for this many lines that are not comments.
  int allowance = 100;
  for (Lines line(script); allowance >= 0 && line.next();) {
    if (line.text.starts_with("#PBS") || line.text.starts_with("#BSUB")) return true;
    if (!line.text.starts_with('#')) --allowance;
  }
  return false;
}

std::string disable_directives(std::string_view script) {
  std::string result;
  bool in_header = true;
  for (Lines line(script); line.next();) {
    in_header = in_header && !is_command(line.text);
    if (in_header && directive_text(line.text)) result += '#';
    result.append(line.text).append("\n");
  }
  return result;
}

}  // namespace sdirect
