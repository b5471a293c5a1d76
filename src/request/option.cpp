#include "request/option.hpp"

#include <algorithm>

namespace sdirect {

std::string Setting::as_flag() const {
  std::string flag = "--";
  flag += option->name;
  if (value) flag.append("=").append(*value);
  return flag;
}

std::string Setting::describe() const {
  return source == "flag" ? as_flag() : as_flag() + " (" + source + ")";
}

const Setting* find_setting(const Settings& settings, std::string_view name) {
  const auto found =
      std::ranges::find_if(settings.rbegin(), settings.rend(),
                           [&](const Setting& setting) { return setting.option->name == name; });
  return found != settings.rend() ? &*found : nullptr;
}

std::optional<std::string> value_of(const Settings& settings, std::string_view name) {
  const Setting* setting = find_setting(settings, name);
  return setting != nullptr ? setting->value : std::nullopt;
}

}  // namespace sdirect
