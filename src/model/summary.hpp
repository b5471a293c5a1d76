#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sdirect/job_status.hpp"

namespace sdirect {

/// Folds an array's tasks or a heterogeneous job's components into one status.
class Summary {
 public:
  /// Adds `count` parts that share a status. A count of 0 stands for an unknown number.
  void add(const JobStatus& part, std::size_t count = 1);

  /// The whole, without its id, node names or `complete`.
  [[nodiscard]] JobStatus result() const;

  /// Each part's node list, or none if some part's nodes are still to come or not known.
  [[nodiscard]] std::vector<std::string> nodelists() const;

 private:
  void add_text(const JobStatus& part);
  void add_outcome(const JobStatus& part);

  JobStatus whole_;
  bool empty_ = true;
  bool described_ = false;
  bool all_finished_ = true;
  bool any_active_ = false;
  bool any_pending_ = false;
  bool nodes_whole_ = true;
  int highest_code_ = -1;
  std::string pending_reason_;
  std::string pending_detail_;
  std::vector<std::string> nodelists_;
};

}  // namespace sdirect
