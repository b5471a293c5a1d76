#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sdirect {

inline constexpr std::string_view white_space = " \t\n\v\f\r";
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The whole text as a decimal number that fits the type.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_space(char letter) { return white_space.find(letter) != std::string_view::npos; }

inline std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

inline std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(white_space) + 1 - first);
}

inline bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

struct Halves {
  std::string_view head;
  /// Empty if the separator is absent.
  std::optional<std::string_view> tail;
};

/// Splits at the first separator.
inline Halves cut(std::string_view text, char separator) {
  const auto at = text.find(separator);
  if (at == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, at), text.substr(at + 1)};
}

/// Splits at every separator, and keeps empty pieces.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::optional rest = text; rest;) {
    const auto [head, tail] = cut(*rest, separator);
    pieces.push_back(head);
    rest = tail;
  }
  return pieces;
}

/// The pieces between separators that are not empty. Nothing inside [] separates.
inline std::vector<std::string_view> items(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  bool bracketed = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (!bracketed && separators.find(text[at]) != std::string_view::npos)) {
      if (at > start) pieces.push_back(text.substr(start, at - start));
      start = at + 1;
    } else if (text[at] == '[' || text[at] == ']') {
      bracketed = text[at] == '[';
    }
  }
  return pieces;
}

/// The text in quotes for a message, shortened if it is long.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string shown = "'";
  return shown.append(text.substr(0, longest)).append(text.size() > longest ? "...'" : "'");
}

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

}  // namespace sdirect
