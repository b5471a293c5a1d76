#include <set>

#include "cli/command.hpp"
#include "cli/console.hpp"

namespace sdirect::cli {
namespace {

/// Empty where the message itself says it.
std::string_view advice_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::configuration:
    case ErrorKind::unreachable:
    case ErrorKind::accounting_down: return "'sdirect doctor' checks what is needed";
    case ErrorKind::not_found:
      return "'sdirect status' and 'sdirect history' list yours, and one on another cluster is "
             "CLUSTER:ID";
    case ErrorKind::ambiguous: return "write it with its cluster";
    case ErrorKind::unknown_cluster: return "name one of those";
    case ErrorKind::denied: return "only its owner or an operator may do that";
    case ErrorKind::no_accounting:
      return "here a job is known only until the controller forgets it, so use 'sdirect wait'";
    case ErrorKind::blocked: return "'sdirect cancel' removes it";
    default: return {};
  }
}

}  // namespace

std::string with_advice(const JobError& error) {
  static std::set<ErrorKind> advised;
  std::string_view advice = advice_for(error.kind);
  if (error.message.starts_with("cannot submit") || error.message.starts_with("sbatch refused"))
    advice = "'sdirect submit --dry-run' shows each option and its source";
  if (advice.empty() || !advised.insert(error.kind).second) return error.message;
  return error.message + "; " + std::string(advice);
}

void complain(const JobId& job, const JobError& error) {
  say((job.id != 0 ? job.to_string() + ": " : "") + with_advice(error));
}

}  // namespace sdirect::cli
