#include "cli/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include "cli/console.hpp"

namespace sdirect::cli {
namespace {

using Json = nlohmann::ordered_json;

// What is not known is null.

Json value_of(std::string_view text) { return text.empty() ? Json() : Json(text); }
Json value_of(std::chrono::sys_seconds time) { return timestamp(time); }
Json value_of(std::integral auto number) { return number; }
Json value_of(const JobError& error) {
  return {{"kind", to_string(error.kind)}, {"message", value_of(error.message)}};
}
Json value_of(StatusSource source) {
  constexpr std::array sources{"", "controller", "accounting"};
  return value_of(sources.at(static_cast<std::size_t>(source)));
}
template <class Value>
Json value_of(const std::optional<Value>& value) {
  return value ? value_of(*value) : Json();
}

// A cluster that did not answer a listing has no job to name.
Json name_of(const JobId& job) { return job.id != 0 ? Json(job.to_string()) : Json(); }
Json number_of(const JobId& job) { return job.id != 0 ? Json(job.id) : Json(); }

/// Fills an object whose keys are known to differ, without the search that each insertion costs.
class Object {
 public:
  explicit Object(std::size_t size = 8) { fields_.reserve(size); }

  Object& add(const char* key, Json value) {
    fields_.Container::emplace_back(key, std::move(value));
    return *this;
  }
  template <class Value>
  Object& maybe(const char* key, const Value& value) {
    return add(key, value_of(value));
  }
  Object& job(const JobId& id) {
    return add("job", name_of(id)).add("id", number_of(id)).maybe("cluster", id.cluster);
  }
  Object& route(Route route, const std::string& reason) {
    return add("route", route == Route::direct ? "direct" : "sbatch").maybe("route_reason", reason);
  }

  Json take() { return std::move(fields_); }

 private:
  Json::object_t fields_;
};

std::string dump(const Json& json) {
  // Slurm keeps any bytes; JSON takes only Unicode. As pure ASCII it is safe on a terminal too.
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

Json counts_of(const JobStatus& status) {
  if (!status.complete) return nullptr;
  Json counts = Json::object();
  for (const auto& [state, count] : status.counts) counts[std::string(to_string(state))] = count;
  return counts;
}

bool is_known(const JobStatus& status) {
  return status.state != JobState::unknown || !status.error;
}

template <auto member>
Json field(const JobStatus& status) {
  return value_of(status.*member);
}

struct Field {
  const char* name;
  Json (*read)(const JobStatus&);
};

using S = JobStatus;
/// Everything but the tasks and components.
constexpr auto status_fields = std::to_array<Field>({
    {"job", [](const S& s) { return name_of(s.job); }},
    {"id", [](const S& s) { return number_of(s.job); }},
    {"cluster", [](const S& s) { return value_of(s.job.cluster); }},
    {"raw_id", field<&S::raw_id>},
    {"index", [](const S& s) { return value_of(s.job.task ? s.job.task : s.job.component); }},
    {"error", field<&S::error>},
    {"state", [](const S& s) { return value_of(to_string(s.state)); }},
    {"flags", [](const S& s) { return Json(s.flags); }},
    {"finished", [](const S& s) { return is_known(s) || s.finished ? Json(s.finished) : Json(); }},
    {"succeeded", [](const S& s) { return is_known(s) ? Json(s.succeeded()) : Json(); }},
    {"exit_code", field<&S::exit_code>},
    {"signal", field<&S::signal>},
    {"derived_exit_code", field<&S::derived_exit_code>},
    {"restarts", field<&S::restarts>},
    {"nodes", [](const S& s) { return s.nodes.empty() ? Json() : Json(s.nodes); }},
    {"nodelist", field<&S::nodelist>},
    {"failed_node", field<&S::failed_node>},
    {"name", field<&S::name>},
    {"user", field<&S::user>},
    {"partition", field<&S::partition>},
    {"reason", field<&S::reason>},
    {"explanation", [](const S& s) { return value_of(s.explanation()); }},
    {"stdout", field<&S::stdout_path>},
    {"stderr", field<&S::stderr_path>},
    {"work_dir", field<&S::work_dir>},
    {"submit_time", field<&S::submit_time>},
    {"start_time", field<&S::start_time>},
    {"end_time", field<&S::end_time>},
    {"expected_start", field<&S::expected_start>},
    {"source", field<&S::source>},
    {"counts", counts_of},
    {"complete", field<&S::complete>},
});

Json fields_of(const JobStatus& status, WithUsage usage) {
  Object object(status_fields.size() + 3);
  for (const auto& [name, read] : status_fields) object.add(name, read(status));
  if (usage == WithUsage::yes) {
    const auto& [elapsed, cpu_time, peak_memory] = status.usage;
    object.add("elapsed_seconds", elapsed ? Json(elapsed->count()) : Json());
    object.add("cpu_seconds",
               cpu_time ? Json(std::chrono::duration<double>(*cpu_time).count()) : Json());
    object.maybe("peak_memory_bytes", peak_memory);
  }
  return object.take();
}

// Part by part, so that a large array never stands in memory as one tree.
void append_parts(std::string& text, const char* key, const std::vector<JobStatus>& parts,
                  WithUsage usage) {
  if (parts.empty()) return;
  text.pop_back();
  text += fmt::format(",\"{}\":[", key);
  for (const JobStatus& part : parts) text.append(dump(fields_of(part, usage))).append(",");
  text.back() = ']';
  text += '}';
}

std::size_t place_of(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(status_fields, name, &Field::name) -
                                  status_fields.begin());
}

std::string plain_text(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return printable(value.get<std::string>());
  if (!value.is_array()) return dump(value);
  std::string list;
  for (const Json& item : value)
    list.append(list.empty() ? "" : ",").append(printable(item.get<std::string>()));
  return list;
}

}  // namespace

std::string to_json(const JobStatus& status, WithUsage usage) {
  std::string text = dump(fields_of(status, usage));
  append_parts(text, "tasks", status.tasks, usage);
  append_parts(text, "components", status.components, usage);
  return text;
}

std::string to_json(const Submission& submission) {
  Object object;
  object.job(submission.id).add("error", nullptr).route(submission.route, submission.route_reason);
  return dump(object.add("notes", submission.notes).take());
}

std::string to_json(const JobError& error) {
  return dump(Object().job({}).maybe("error", error).take());
}

std::string to_json(const PreparedJob& job) {
  Json options = Json::array();
  for (const ResolvedOption& option : job.options()) {
    Object entry;
    entry.add("component", option.component)
        .maybe("name", option.name)
        .add("value", option.value ? Json(*option.value) : Json());
    options.push_back(entry.maybe("source", option.source).take());
  }
  Object object;
  object.maybe("cluster", job.cluster()).route(job.route(), job.route_reason());
  return dump(object.add("options", std::move(options)).add("notes", job.notes()).take());
}

std::string to_json(const Forecast& forecast) {
  Object object;
  object.maybe("cluster", forecast.cluster).maybe("start_time", forecast.start_time);
  object.maybe("partition", forecast.partition).maybe("nodelist", forecast.nodelist);
  return dump(object.add("cpus", forecast.cpus).take());
}

std::string to_json(const ActionResult& result) {
  return dump(Object()
                  .job(result.job)
                  .maybe("error", result.error)
                  .maybe("resubmit", result.resubmit.to_string())
                  .take());
}

std::string to_json(const LogFile& file) {
  return dump(Object().job(file.job).maybe("error", file.error).maybe("path", file.path).take());
}

std::string to_json(const Finding& finding) {
  Object object;
  object.maybe("check", finding.check).maybe("health", to_string(finding.health));
  return dump(object.maybe("message", finding.message).maybe("fix", finding.fix).take());
}

std::string nodes_to_json(const std::vector<std::string>& nodes) {
  return dump(Object().add("nodes", nodes).take());
}

StatusFormat::StatusFormat(std::string_view format) {
  std::string text;
  while (!format.empty()) {
    const bool doubled = format.starts_with("{{") || format.starts_with("}}");
    if (doubled || format.front() != '{') {
      text += format.front();
      format.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const auto end = format.find('}');
    const std::string field(format.substr(1, end - 1));
    const std::size_t place = place_of(field);
    if (end == std::string_view::npos || place == status_fields.size()) {
      throw BadInput(
          fmt::format("--format: '{{{}}}' is no field; they are those of --json, as in "
                      "'{{job}} {{state}}'",
                      field));
    }
    pieces_.push_back({std::exchange(text, {}), place});
    format.remove_prefix(end + 1);
  }
  pieces_.push_back({text, status_fields.size()});
}

bool StatusFormat::has(std::string_view field) const {
  return std::ranges::find(pieces_, place_of(field), &Piece::field) != pieces_.end();
}

std::string StatusFormat::fill(const JobStatus& status) const {
  std::string line;
  for (const auto& [text, field] : pieces_) {
    line += text;
    if (field < status_fields.size()) line += plain_text(status_fields.at(field).read(status));
  }
  return line;
}

}  // namespace sdirect::cli
