#pragma once

// Values as bytes, for this build on this host alone.

#include <cstring>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sdirect/index_set.hpp"

namespace sdirect::cache {

struct Damaged : std::exception {};

inline std::uint64_t checksum_of(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes);
}

template <class Value>
concept Plain = std::has_unique_object_representations_v<Value>;

class Packer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  /// The bytes so far, behind their checksum. It then starts afresh.
  std::string seal() {
    const std::uint64_t checksum = checksum_of(bytes_);
    std::string sealed(reinterpret_cast<const char*>(&checksum), sizeof checksum);
    sealed += bytes_;
    bytes_.clear();
    return sealed;
  }

 private:
  template <Plain Value>
  void put(const Value& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  void put(const std::string& text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes_ += text;
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items) put(item);
  }
  void put(const IndexSet& indices) { put(indices.to_string()); }

  std::string bytes_;
};

/// Throws Damaged.
class Unpacker {
 public:
  explicit Unpacker(std::string_view sealed) : rest_(sealed) {
    if (const auto checksum = next<std::uint64_t>(); checksum != checksum_of(rest_))
      throw Damaged();
  }

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  [[nodiscard]] bool empty() const { return rest_.empty(); }

 private:
  template <class Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Damaged();
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  template <Plain Value>
  void get(Value& value) {
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
  }
  template <class Value>
  void get(std::optional<Value>& value) {
    if (next<bool>()) get(value.emplace());
  }
  void get(std::string& text) { text = take(next<std::uint32_t>()); }
  template <class Item>
  void get(std::vector<Item>& items) {
    for (auto count = next<std::uint32_t>(); count > 0; --count) get(items.emplace_back());
  }
  void get(IndexSet& indices) {
    if (const auto text = next<std::string>(); !text.empty()) indices = IndexSet::parse(text);
  }

  std::string_view rest_;
};

}  // namespace sdirect::cache
