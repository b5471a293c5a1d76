#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "sdirect/export.hpp"

namespace sdirect {

enum class ErrorKind : std::uint8_t {
  bad_input,
  configuration,
  not_found,
  ambiguous,
  unknown_cluster,
  denied,
  refused,
  unreachable,
  no_accounting,
  accounting_down,
  in_doubt,
  incomplete,
  blocked,
  unreadable,
};

/// The enumerator's own name, as in the command's JSON.
SDIRECT_API std::string_view to_string(ErrorKind kind);

/// What went wrong for one job of a query. The other jobs are unaffected.
struct JobError {
  ErrorKind kind;
  std::string message;
};

/// The base of every exception that sdirect throws.
class SDIRECT_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, int slurm_code = 0)
      : std::runtime_error(message), kind_(kind), slurm_code_(slurm_code) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// A value from slurm_errno.h, or 0 if the error is not Slurm's.
  [[nodiscard]] int slurm_code() const noexcept { return slurm_code_; }

 private:
  ErrorKind kind_;
  int slurm_code_;
};

/// The caller's script, option or job reference is wrong. Nothing was sent.
class SDIRECT_API BadInput : public Error {
 public:
  explicit BadInput(const std::string& message) : Error(ErrorKind::bad_input, message) {}
};

/// Slurm answered no.
class SDIRECT_API Refused : public Error {
 public:
  using Error::Error;
};

/// A daemon did not answer, and nothing was changed. Trying again is safe.
class SDIRECT_API Unreachable : public Error {
 public:
  using Error::Error;
};

/// A submission was sent but its reply was lost: the job may exist. Do not just send it again.
class SDIRECT_API InDoubt : public Error {
 public:
  InDoubt(const std::string& message, int slurm_code)
      : Error(ErrorKind::in_doubt, message, slurm_code) {}
};

}  // namespace sdirect
