#include "sdirect/index_set.hpp"

#include <algorithm>
#include <iterator>

#include "model/text.hpp"
#include "sdirect/error.hpp"

namespace sdirect {
namespace {

std::uint32_t read_index(std::string_view number, std::string_view item) {
  const auto index = to_number<std::uint32_t>(number);
  if (!index) throw BadInput(quote(item) + " is not an index or a range such as 1-9 or 1-9:2");
  if (*index > IndexSet::max_index) {
    throw BadInput(quote(item) + " is past the highest array index, " +
                   std::to_string(IndexSet::max_index));
  }
  return *index;
}

// A merge would make each of a few tasks cost as much as their whole array.
bool is_far_smaller(const IndexSet& few, const IndexSet& many) {
  return few.size() * 16 < many.size();
}

}  // namespace

IndexSet::IndexSet(std::vector<std::uint32_t> indices) : indices_(std::move(indices)) {
  if (!std::ranges::is_sorted(indices_)) std::ranges::sort(indices_);
  indices_.erase(std::ranges::unique(indices_).begin(), indices_.end());
}

IndexSet IndexSet::parse(std::string_view text) {
  std::vector<std::uint32_t> indices;
  for (const std::string_view item : split(text, ',')) {
    const auto [range, step_text] = cut(item, ':');
    const auto [first_text, last_text] = cut(range, '-');
    const std::uint32_t first = read_index(first_text, item);
    const std::uint32_t last = last_text ? read_index(*last_text, item) : first;
    const std::uint32_t step = step_text ? read_index(*step_text, item) : 1;
    if (last < first) throw BadInput("the range " + quote(item) + " runs backwards");
    if (step == 0 || (step_text && !last_text)) {
      throw BadInput("the step in " + quote(item) + " needs a range and must be above 0");
    }
    // Repeated ranges could otherwise take any amount of memory.
    if (indices.size() + ((last - first) / step) > max_index) {
      throw BadInput(quote(text) + " lists more indices than an array can have");
    }
    for (std::uint32_t index = first; index <= last; index += step) indices.push_back(index);
  }
  return IndexSet(std::move(indices));
}

bool IndexSet::contains(std::uint32_t index) const {
  return std::ranges::binary_search(indices_, index);
}

IndexSet IndexSet::operator|(const IndexSet& other) const {
  IndexSet result;
  result.indices_.reserve(std::max(size(), other.size()));
  std::ranges::set_union(indices_, other.indices_, std::back_inserter(result.indices_));
  return result;
}

IndexSet IndexSet::operator&(const IndexSet& other) const {
  if (size() > other.size()) return other & *this;
  IndexSet result;
  result.indices_.reserve(size());
  if (is_far_smaller(*this, other)) {
    std::ranges::copy_if(indices_, std::back_inserter(result.indices_),
                         [&](std::uint32_t index) { return other.contains(index); });
  } else {
    std::ranges::set_intersection(indices_, other.indices_, std::back_inserter(result.indices_));
  }
  return result;
}

IndexSet IndexSet::operator-(const IndexSet& other) const {
  IndexSet result;
  if (is_far_smaller(*this, other)) {
    std::ranges::copy_if(indices_, std::back_inserter(result.indices_),
                         [&](std::uint32_t index) { return !other.contains(index); });
  } else {
    std::ranges::set_difference(indices_, other.indices_, std::back_inserter(result.indices_));
  }
  return result;
}

std::string IndexSet::to_string() const {
  std::string text;
  for (std::size_t first = 0; first < size();) {
    const std::uint32_t step = first + 1 < size() ? indices_[first + 1] - indices_[first] : 1;
    std::size_t last = first;
    while (last + 1 < size() && indices_[last + 1] - indices_[last] == step) ++last;
    if (step > 1 && last - first < 2) last = first;

    if (first > 0) text += ',';
    text += std::to_string(indices_[first]);
    if (last > first) text.append("-").append(std::to_string(indices_[last]));
    if (last > first && step > 1) text.append(":").append(std::to_string(step));
    first = last + 1;
  }
  return text;
}

}  // namespace sdirect
