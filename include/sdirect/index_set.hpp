#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sdirect/export.hpp"

namespace sdirect {

/// A set of array indices, in rising order.
class SDIRECT_API IndexSet {
 public:
  /// The highest index that any Slurm allows.
  static constexpr std::uint32_t max_index = 4'000'000;

  IndexSet() = default;
  explicit IndexSet(std::vector<std::uint32_t> indices);

  /// Reads "1-9:2,12". Throws BadInput.
  static IndexSet parse(std::string_view text);

  [[nodiscard]] bool empty() const noexcept { return indices_.empty(); }
  [[nodiscard]] std::size_t size() const noexcept { return indices_.size(); }
  [[nodiscard]] auto begin() const noexcept { return indices_.begin(); }
  [[nodiscard]] auto end() const noexcept { return indices_.end(); }
  [[nodiscard]] bool contains(std::uint32_t index) const;

  [[nodiscard]] IndexSet operator|(const IndexSet& other) const;
  [[nodiscard]] IndexSet operator&(const IndexSet& other) const;
  [[nodiscard]] IndexSet operator-(const IndexSet& other) const;
  bool operator==(const IndexSet&) const = default;

  /// A short form that parse() and --array take.
  [[nodiscard]] std::string to_string() const;

 private:
  std::vector<std::uint32_t> indices_;
};

}  // namespace sdirect
