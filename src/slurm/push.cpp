#include "slurm/push.hpp"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "slurm/api.hpp"
#include "system/signals.hpp"

namespace sdirect::slurm {
namespace {

struct Inbox {
  // A reader that falls further behind loses hints, and its polls find those jobs.
  static constexpr std::size_t capacity = 4096;

  void add(Push push) {
    const std::scoped_lock lock(mutex);
    if (recent.size() == capacity) recent.pop_front();
    recent.push_back(std::move(push));
    ++total;
    arrived.notify_all();
  }

  std::mutex mutex;
  std::condition_variable_any arrived;
  std::deque<Push> recent;
  std::uint64_t total = 0;
};

Inbox& inbox() {
  // Never destroyed: the listener runs until the process ends.
  static auto& shared = *new Inbox;
  return shared;
}

std::uint16_t listening_port() {
  static std::uint16_t port = 0;
  if (port != 0) return port;
  slurm_allocation_callbacks_t callbacks{};
  callbacks.job_complete = [](srun_job_complete_msg_t* job) { inbox().add({job->job_id}); };
  callbacks.user_msg = [](srun_user_msg_t* note) {
    inbox().add({job_number(*note), text_of(note->msg)});
  };
  const BlockedSignals not_for_the_listener;
  if (slurm_allocation_msg_thr_create(&port, &callbacks) == nullptr) port = 0;
  return port;
}

// A number, because the controller would resolve a name while it holds its job lock.
std::optional<std::string> own_address_towards(const char* host, int family) {
  addrinfo hints{};
  hints.ai_family = family;
  hints.ai_socktype = SOCK_DGRAM;
  Owned<addrinfo, freeaddrinfo> peer;
  if (getaddrinfo(host, "9", &hints, Receive(peer)) != 0) return std::nullopt;

  // Connecting a datagram socket picks the route and sends nothing.
  const int probe = socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return std::nullopt;
  sockaddr_storage storage{};
  auto* own = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> text{};
  const bool found =
      connect(probe, peer->ai_addr, peer->ai_addrlen) == 0 && getsockname(probe, own, &size) == 0 &&
      getnameinfo(own, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0;
  close(probe);
  if (!found) return std::nullopt;
  return text.data();
}

}  // namespace

std::optional<PushAddress> push_address() {
  const char* controller = working_cluster_rec != nullptr ? working_cluster_rec->control_host
                                                          : slurm_conf.control_addr[0];
  for (const int family : {AF_INET, AF_INET6}) {
    if (auto host = own_address_towards(controller, family)) {
      const std::uint16_t port = listening_port();
      if (port != 0) return PushAddress{std::move(*host), port};
    }
  }
  return std::nullopt;
}

bool push_has_arrived() {
  const std::scoped_lock lock(inbox().mutex);
  return inbox().total > 0;
}

PushReader::PushReader() {
  const std::scoped_lock lock(inbox().mutex);
  next_ = inbox().total;
}

std::vector<Push> PushReader::wait(std::chrono::steady_clock::time_point until,
                                   const std::stop_token& stop) {
  Inbox& box = inbox();
  std::unique_lock lock(box.mutex);
  box.arrived.wait_until(lock, stop, until, [&] { return box.total > next_; });
  const auto unread = std::min<std::uint64_t>(box.total - next_, box.recent.size());
  next_ = box.total;
  return {box.recent.end() - static_cast<std::ptrdiff_t>(unread), box.recent.end()};
}

}  // namespace sdirect::slurm
