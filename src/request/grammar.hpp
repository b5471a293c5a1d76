#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/option.hpp"
#include "sdirect/error.hpp"

namespace sdirect {

/// A word that the grammar does not take.
struct BadWord : BadInput {
  BadWord(std::size_t at, const std::string& message) : BadInput(message), position(at) {}
  std::size_t position;
};

struct ParsedWords {
  struct Use {
    const Option* option;
    std::optional<std::string> value;
    std::size_t position;
  };
  std::vector<Use> uses;
  /// Where the options end.
  std::size_t operands = 0;
};

/// The options that this host's sbatch takes, and the rules by which it reads them.
class Grammar {
 public:
  /// Gives the options that the site's plugins add. It is asked only about unknown names.
  using PluginOptions = std::function<std::span<const Option>()>;

  explicit Grammar(std::span<const std::string_view> lacks = {}, PluginOptions plugins = {});

  [[nodiscard]] std::span<const Option* const> options() const { return options_; }

  /// Takes a whole long name. Throws BadInput that names the nearest one.
  [[nodiscard]] const Option& option(std::string_view name) const;

  /// Reads options up to the first operand. `extras` are taken too, but only under their whole
  /// names. Throws BadWord.
  [[nodiscard]] ParsedWords parse(std::span<const std::string> words,
                                  std::span<const Option> extras = {}) const;

 private:
  class GetoptTable;
  struct Name {
    std::string_view text;
    const Option* option;
  };

  [[nodiscard]] std::string complaint(std::string_view word, std::span<const Option> extras) const;

  std::vector<const Option*> options_;
  std::vector<Name> names_;
  std::shared_ptr<const GetoptTable> table_;
  PluginOptions plugins_;
};

/// The candidate that a typo most likely stands for; empty if none is close.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> candidates);

/// Names a character that was pasted in place of a plain one; empty if the word has none.
std::string_view pasted_character(std::string_view word);

}  // namespace sdirect
