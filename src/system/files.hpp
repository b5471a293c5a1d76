#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sdirect {

// Each throws BadInput if it cannot read, or finds more than `limit` bytes.

std::string read_all(int descriptor, std::string_view name, std::size_t limit);
std::string read_file(const std::filesystem::path& path, std::size_t limit);
std::optional<std::string> read_file_if_present(const std::filesystem::path& path,
                                                std::size_t limit);

/// The system's words for errno.
std::string last_system_error();

}  // namespace sdirect
