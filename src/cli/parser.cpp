#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "cli/console.hpp"

namespace sdirect::cli {

Parser::Parser(const std::string& command, const std::string& summary, const std::string& examples)
    : app_(std::make_unique<CLI::App>(summary, "sdirect " + command)) {
  app_->footer("Examples:\n" + examples);
  // Not a declared positional, which would split at the commas and brackets of 12_[1,3].
  app_->allow_extras();
  app_->add_option("-M,--clusters,--cluster", clusters, "the clusters that bare ids belong to")
      ->type_name("LIST")
      ->take_last();
  flag("--json", json, "print one JSON object a line");
}

Parser::~Parser() = default;

void Parser::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Parser::option(const std::string& name, const std::string& kind,
                    std::optional<std::string>& value, const std::string& help) {
  app_->add_option_function<std::string>(
          name, [&value](const std::string& text) { value = text; }, help)
      ->type_name(kind)
      ->take_last();
}

void Parser::parse(Arguments arguments, Jobs takes) {
  const std::string advice = "; see '" + app_->get_name() + " --help'";
  try {
    app_->parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    if (takes != Jobs::none) {
      app_->add_option("JOB", jobs, "such as alpha:12, or - to read them from standard input")
          ->type_name("");
    }
    print(app_->help());
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what() + advice);
  }
  for (std::string& word : app_->remaining()) {
    if (word == "--") continue;
    if (word.size() > 1 && word.front() == '-') {
      throw UsageError(std::string("unknown option '").append(word).append("'").append(advice));
    }
    jobs.push_back(std::move(word));
  }
  if (takes == Jobs::none && !jobs.empty())
    throw UsageError("unexpected argument '" + jobs.front() + "'" + advice);
  if (takes == Jobs::required && jobs.empty()) throw UsageError("no job given" + advice);
}

}  // namespace sdirect::cli
