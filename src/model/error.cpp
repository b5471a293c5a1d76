#include "model/error.hpp"

namespace sdirect {

std::string_view to_string(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::bad_input: return "bad_input";
    case ErrorKind::configuration: return "configuration";
    case ErrorKind::not_found: return "not_found";
    case ErrorKind::ambiguous: return "ambiguous";
    case ErrorKind::unknown_cluster: return "unknown_cluster";
    case ErrorKind::denied: return "denied";
    case ErrorKind::refused: return "refused";
    case ErrorKind::unreachable: return "unreachable";
    case ErrorKind::no_accounting: return "no_accounting";
    case ErrorKind::accounting_down: return "accounting_down";
    case ErrorKind::in_doubt: return "in_doubt";
    case ErrorKind::incomplete: return "incomplete";
    case ErrorKind::blocked: return "blocked";
    case ErrorKind::unreadable: return "unreadable";
  }
  return "unknown";
}

void fail(ErrorKind kind, const std::string& message) {
  switch (kind) {
    case ErrorKind::unreachable:
    case ErrorKind::accounting_down: throw Unreachable(kind, message);
    case ErrorKind::not_found:
    case ErrorKind::denied:
    case ErrorKind::refused: throw Refused(kind, message);
    default: throw Error(kind, message);
  }
}

}  // namespace sdirect
