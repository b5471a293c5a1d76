#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/record.hpp"
#include "slurm/api.hpp"

namespace sdirect::slurm {

/// Turns the job records of one reply into plain values.
class Decoder {
 public:
  explicit Decoder(std::string cluster) : cluster_(std::move(cluster)) {}

  Record decode(const slurm_job_info_t& job);

 private:
  const std::string& user_name(std::uint32_t uid);

  std::string cluster_;
  std::map<std::uint32_t, std::string> user_names_;
};

/// The number that the whole array or heterogeneous job goes by.
std::uint32_t family_number(const slurm_job_info_t& job);

}  // namespace sdirect::slurm
