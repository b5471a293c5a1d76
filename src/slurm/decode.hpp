#pragma once

#include <cstdint>
#include <string>

#include "model/record.hpp"
#include "slurm/api.hpp"
#include "system/users.hpp"

namespace sdirect::slurm {

/// Turns the job records of one reply into plain values.
class Decoder {
 public:
  explicit Decoder(std::string cluster) : cluster_(std::move(cluster)) {}

  Record decode(const slurm_job_info_t& job);

 private:
  std::string cluster_;
  UserNames users_;
};

/// Record::stamp, from what even the lightest reply has.
std::uint64_t stamp_of(std::uint32_t number, std::uint32_t state, bitstr_t* unsplit);

/// The number that the whole array or heterogeneous job goes by.
std::uint32_t family_number(const slurm_job_info_t& job);

}  // namespace sdirect::slurm
