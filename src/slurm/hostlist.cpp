#include "slurm/hostlist.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "slurm/api.hpp"

namespace sdirect::slurm {
namespace {

// Without it, libslurm would read the number from the selected cluster, which is the gate's.
constexpr int dimensions = 1;

using OwnedHostlist = Owned<Hostlist, slurm_hostlist_destroy>;

OwnedHostlist read_hostlist(const std::string& text) {
  return OwnedHostlist(slurm_hostlist_create_dims(text.c_str(), dimensions));
}

}  // namespace

std::vector<std::string> expand_hosts(const std::string& nodelist) {
  std::vector<std::string> names;
  const OwnedHostlist hosts = read_hostlist(nodelist);
  if (!hosts) return names;
  names.reserve(static_cast<std::size_t>(slurm_hostlist_count(hosts.get())));
  using Name = Owned<char, release_malloced>;
  while (const Name name{slurm_hostlist_shift_dims(hosts.get(), dimensions)}) {
    names.emplace_back(name.get());
  }
  return names;
}

std::size_t count_hosts(const std::string& nodelist) {
  const OwnedHostlist hosts = read_hostlist(nodelist);
  return hosts ? static_cast<std::size_t>(slurm_hostlist_count(hosts.get())) : 0;
}

std::optional<std::string> compress_hosts(const std::string& nodelist, bool unique) {
  const OwnedHostlist hosts = read_hostlist(nodelist);
  if (!hosts) return std::nullopt;
  if (unique) slurm_hostlist_uniq(hosts.get());
  return text_of(
      OwnedText(slurm_hostlist_ranged_string_xmalloc_dims(hosts.get(), dimensions, 1)).get());
}

Hosts merge_hosts(std::span<const std::string> nodelists) {
  const std::set<std::string> distinct(nodelists.begin(), nodelists.end());
  if (distinct.empty()) return {};
  const std::string all = fmt::format("{}", fmt::join(distinct, ","));
  const std::string compressed =
      distinct.size() == 1 ? all : compress_hosts(all, true).value_or("");
  return {expand_hosts(compressed), compressed};
}

}  // namespace sdirect::slurm
