#include "slurm/failure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cerrno>

#include "model/text.hpp"
#include "sdirect/error.hpp"
#include "sdirect/version.hpp"
#include "slurm/api.hpp"
#include "slurm/log.hpp"

namespace sdirect::slurm {

Failure Failure::last() {
  const int code = errno;
  return {code, take_log()};
}

bool Failure::in_transport() const {
  // Slurm numbers its errors by the thousand: protocol, then sockets, then authentication.
  constexpr std::array transport_thousands{1, 5, 6};
  constexpr std::array socket_errors{0,           EBADF,        ECONNABORTED, ECONNREFUSED,
                                     ECONNRESET,  EHOSTUNREACH, EINTR,        EIO,
                                     ENETUNREACH, ENOTCONN,     EPIPE,        ETIMEDOUT};
  return contains(transport_thousands, code / 1000) || contains(socket_errors, code) ||
         never_sent();
}

bool Failure::never_sent() const {
  // A backup controller that has not yet taken over turns every request away.
  return code == ESLURM_IN_STANDBY_MODE || code == SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR ||
         code == SLURM_COMMUNICATIONS_CONNECTION_ERROR ||
         std::ranges::any_of(log, [](const std::string& line) {
           return line.find("Munge encode failed") != std::string::npos;
         });
}

std::string Failure::cause() const {
  std::string text = text_of(slurm_strerror(code));
  if (code == SLURM_PROTOCOL_VERSION_ERROR) {
    text += fmt::format(
        "; this sdirect was built for Slurm {}, and the controller runs another release",
        slurm_version());
  }
  std::vector<std::string> lines;
  for (const std::string& line : log) {
    if (!line.ends_with(text) && !contains(lines, line)) lines.push_back(line);
  }
  return lines.empty() ? text : fmt::format("{} ({})", text, fmt::join(lines, "; "));
}

bool is_authentication_failure(const Error& error) {
  return error.slurm_code() == SLURM_PROTOCOL_AUTHENTICATION_ERROR ||
         error.slurm_code() / 1000 == 6 || has_text(error.what(), "Munge");
}

void Failure::raise(std::string_view action, const std::string& cluster) const {
  if (in_transport()) {
    throw Unreachable(ErrorKind::unreachable,
                      fmt::format("cannot reach the controller of {}: {}", cluster, cause()), code);
  }
  const bool denied = code == ESLURM_ACCESS_DENIED || code == ESLURM_USER_ID_MISSING;
  throw Refused(denied ? ErrorKind::denied : ErrorKind::refused,
                fmt::format("cannot {} on {}: {}", action, cluster, cause()), code);
}

}  // namespace sdirect::slurm
