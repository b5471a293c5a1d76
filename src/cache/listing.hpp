#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cache/origin.hpp"
#include "model/record.hpp"
#include "system/descriptor.hpp"

namespace sdirect::cache {

/// A moment by two clocks: one can be set back, and the other starts again at each boot.
struct Moment {
  static Moment now();
  /// Whether it lies in the past, and no more than `age` before `other`.
  [[nodiscard]] bool within(std::chrono::nanoseconds age, const Moment& other) const;

  std::chrono::nanoseconds wall{};
  std::chrono::nanoseconds since_boot{};
};

/// A file with one reply of a controller. One job's records can be read without the rest.
class Listing {
 public:
  struct Label {
    Origin origin;
    std::string cluster{};
    /// Before the request was sent.
    Moment asked{};
    std::int64_t last_action = 0;
    /// Set if the request failed. Then `asked` is when it did.
    std::optional<std::string> failure{};
  };

  static std::string pack(const Label& label, const Snapshot& snapshot);

  /// Throws Damaged.
  explicit Listing(Descriptor file);

  [[nodiscard]] const Label& label() const { return label_; }
  /// Throws Damaged.
  [[nodiscard]] std::vector<std::uint32_t> ids() const;
  /// No records if it does not have the job. Throws Damaged.
  [[nodiscard]] Snapshot job(std::uint32_t id) const;

 private:
  struct Place {
    std::uint32_t id;
    std::uint32_t size;
    std::uint64_t offset;
  };

  [[nodiscard]] std::optional<Place> find(std::uint32_t id) const;

  Descriptor file_;
  Label label_;
  std::chrono::sys_seconds time_{};
  std::uint64_t count_ = 0;
  std::uint64_t index_ = 0;
};

}  // namespace sdirect::cache
