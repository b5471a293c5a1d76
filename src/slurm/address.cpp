#include "slurm/address.hpp"

#include "cache/folder.hpp"
#include "cache/listing.hpp"
#include "cache/packing.hpp"
#include "slurm/site.hpp"

namespace sdirect::slurm {

Address Address::of(const slurmdb_cluster_rec_t& cluster) {
  Address address{text_of(cluster.control_host), cluster.control_port, cluster.rpc_version};
#if !SDIRECT_SLURM_SINCE(23, 11)
  address.select_plugin = cluster.plugin_id_select;
#endif
  return address;
}

void Address::fill_in(slurmdb_cluster_rec_t& cluster) const {
  cluster.control_host = borrow(host);
  cluster.control_port = port;
  cluster.rpc_version = protocol;
  cluster.dimensions = 1;
#if !SDIRECT_SLURM_SINCE(23, 11)
  cluster.plugin_id_select = select_plugin;
#endif
}

std::optional<Address> Address::recall(const std::string& cluster) {
  const std::optional<cache::Folder> folder = cache::Folder::open();
  const Descriptor file =
      folder ? folder->read(cache::file_name("address", cluster)) : Descriptor(-1);
  if (!file) return std::nullopt;
  Address address;
  std::uint64_t origin = 0;
  cache::Moment found;
  try {
    const std::string bytes = cache::read_part(file, 0, 1024);
    cache::Unpacker{bytes}(origin, found, address.host, address.port, address.protocol,
                           address.select_plugin);
  } catch (const cache::Damaged&) {
    return std::nullopt;
  }
  if (origin != site().origin.identity ||
      !found.within(std::chrono::hours(1), cache::Moment::now()))
    return std::nullopt;
  return address;
}

void Address::remember(const std::string& cluster) const {
  if (recall(cluster) == *this) return;
  cache::Packer packer;
  packer(site().origin.identity, cache::Moment::now(), host, port, protocol, select_plugin);
  if (const auto folder = cache::Folder::open())
    folder->write(cache::file_name("address", cluster), packer.seal());
}

}  // namespace sdirect::slurm
