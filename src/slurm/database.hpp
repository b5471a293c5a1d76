#pragma once

#include <string>

#include "slurm/api.hpp"

namespace sdirect::slurm {

/// A connection to slurmdbd. Use it inside the gate.
class Database {
 public:
  /// `purpose` completes "cannot ...". Throws Error if there is no accounting or it is down.
  explicit Database(std::string purpose);

  /// Runs one of the slurmdb_*_get calls. Throws Unreachable if it fails.
  template <class Condition>
  OwnedList get(List* (*query)(void*, Condition*), Condition& condition) {
    OwnedList rows(query(connection_.get(), &condition));
    if (!rows) fail();
    return rows;
  }

 private:
  static void close(void* connection) { slurmdb_connection_close(&connection); }
  [[noreturn]] void fail() const;

  std::string purpose_;
  Owned<void, close> connection_;
};

}  // namespace sdirect::slurm
