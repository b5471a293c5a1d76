#pragma once

// libslurm's interface, made the same for every release.

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
#include <slurm/slurmdb.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#define SDIRECT_SLURM_SINCE(year, month) (SLURM_VERSION_NUMBER >= ((year) << 16) + ((month) << 8))

static_assert(SDIRECT_SLURM_SINCE(22, 5), "sdirect needs Slurm 22.05 or later");

namespace sdirect::slurm {
using Hostlist = std::remove_pointer_t<decltype(slurm_hostlist_create(""))>;
using List = std::remove_pointer_t<decltype(slurm_list_create(nullptr))>;
}  // namespace sdirect::slurm

// Every supported release exports these, though its installed headers do not declare them.
extern "C" {
extern slurm_conf_t slurm_conf;
void slurm_xfree(void** pointer);
std::int64_t slurm_bit_size(bitstr_t* bits);
std::int32_t slurm_bit_set_count(bitstr_t* bits);
int slurm_bit_test(bitstr_t* bits, std::int64_t bit);
time_t slurm_parse_time(const char* text, int past);
char* slurm_get_extra_conf_path(char* name);
int slurm_verify_mem_bind(const char* text, char** list, mem_bind_type_t* type);
char* slurm_xstr_mem_bind_type(mem_bind_type_t type);
void slurm_free_will_run_response_msg(will_run_response_msg_t* message);
void slurm_free_stats_response_msg(stats_info_response_msg_t* message);
#if SDIRECT_SLURM_SINCE(24, 5)
void slurm_free_kill_jobs_response_msg(kill_jobs_resp_msg_t* message);
#endif
int slurmdb_setup_cluster_rec(slurmdb_cluster_rec_t* cluster);
sdirect::slurm::Hostlist* slurm_hostlist_create_dims(const char* text, int dimensions);
char* slurm_hostlist_shift_dims(sdirect::slurm::Hostlist* hosts, int dimensions);
char* slurm_hostlist_ranged_string_xmalloc_dims(sdirect::slurm::Hostlist* hosts, int dimensions,
                                                int brackets);
#if SDIRECT_SLURM_SINCE(24, 5)
const char* slurm_job_state_reason_string(job_state_reason reason);
#else
const char* slurm_job_reason_string(job_state_reason reason);
#endif
}

namespace sdirect::slurm {

template <auto release>
struct Releaser {
  template <class Value>
  void operator()(Value* pointer) const {
    release(pointer);
  }
};

template <class Value, auto release>
using Owned = std::unique_ptr<Value, Releaser<release>>;

inline void release_xmalloced(void* pointer) { slurm_xfree(&pointer); }

inline void release_malloced(void* pointer) { std::free(pointer); }

using OwnedText = Owned<char, release_xmalloced>;
using OwnedList = Owned<List, slurm_list_destroy>;
#if SDIRECT_SLURM_SINCE(26, 5)
using OwnedConfiguration = Owned<slurm_conf_t, slurm_free_conf>;
#else
using OwnedConfiguration = Owned<slurm_conf_t, slurm_free_ctl_conf>;
#endif
using OwnedJobs = Owned<job_info_msg_t, slurm_free_job_info_msg>;

/// Stands in for a C call's out-parameter, and hands what it receives to `owner` at the end
/// of the full expression.
template <class Owner>
class Receive {
 public:
  explicit Receive(Owner& owner) : owner_(&owner) {}
  Receive(const Receive&) = delete;
  Receive& operator=(const Receive&) = delete;
  ~Receive() { owner_->reset(pointer_); }
  operator typename Owner::pointer *() { return &pointer_; }

 private:
  Owner* owner_;
  typename Owner::pointer pointer_ = nullptr;
};

/// The items of a list, which still owns them.
template <class Item>
std::vector<Item*> items_of(List* list) {
  std::vector<Item*> found;
  if (list == nullptr) return found;
  using Iterator = std::remove_pointer_t<decltype(slurm_list_iterator_create(list))>;
  const Owned<Iterator, slurm_list_iterator_destroy> iterator(slurm_list_iterator_create(list));
  while (void* item = slurm_list_next(iterator.get())) found.push_back(static_cast<Item*>(item));
  return found;
}

/// 2411 for Slurm 24.11.
inline constexpr int built_release =
    (SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) * 100) + SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER);

inline std::string_view view_of(const char* text) { return text != nullptr ? text : ""; }
inline std::string text_of(const char* text) { return text != nullptr ? text : ""; }

/// libslurm takes `char*` for text that it only reads.
inline char* borrow(const std::string& text) { return const_cast<char*>(text.c_str()); }

inline slurm_step_id_t whole_job(std::uint32_t id) {
  slurm_step_id_t step{};
  step.job_id = id;
  step.step_id = NO_VAL;
  step.step_het_comp = NO_VAL;
  return step;
}

/// A job number as slurm_load_job and its kin take it.
inline auto job_argument(std::uint32_t id) {
#if SDIRECT_SLURM_SINCE(26, 5)
  return whole_job(id);
#else
  return id;
#endif
}

template <class Message>
std::uint32_t job_number(const Message& message) {
  if constexpr (requires { message.step_id.job_id; }) {
    return message.step_id.job_id;
  } else {
    return message.job_id;
  }
}

inline std::string reason_name(std::uint32_t reason) {
#if SDIRECT_SLURM_SINCE(24, 5)
  return text_of(slurm_job_state_reason_string(static_cast<job_state_reason>(reason)));
#else
  return text_of(slurm_job_reason_string(static_cast<job_state_reason>(reason)));
#endif
}

}  // namespace sdirect::slurm
