#include "slurm/database.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "sdirect/error.hpp"
#include "slurm/failure.hpp"
#include "slurm/site.hpp"

namespace sdirect::slurm {

Database::Database(std::string purpose) : purpose_(std::move(purpose)) {
  if (!site().has_accounting) {
    throw Error(ErrorKind::no_accounting,
                fmt::format("cannot {}: {} has no accounting", purpose_, site().cluster));
  }
  errno = 0;
  connection_.reset(slurmdb_connection_get(nullptr));
  if (!connection_ || errno != 0) fail();
}

void Database::fail() const {
  const Failure failure = Failure::last();
  throw Unreachable(ErrorKind::accounting_down,
                    fmt::format("cannot {}: accounting is down: {}", purpose_, failure.cause()),
                    failure.code);
}

}  // namespace sdirect::slurm
