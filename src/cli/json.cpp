#include "cli/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include "cli/console.hpp"

namespace sdirect::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Fills an object whose keys are known to differ, without the search that each insertion costs.
class Object {
 public:
  explicit Object(std::size_t size = 8) { fields_.reserve(size); }

  Object& add(const char* key, Json value) {
    fields_.Container::emplace_back(key, std::move(value));
    return *this;
  }
  Object& text(const char* key, std::string_view value) {
    return add(key, value.empty() ? Json() : Json(value));
  }
  template <class Value>
  Object& maybe(const char* key, const std::optional<Value>& value) {
    return add(key, value ? Json(*value) : Json());
  }
  Object& time(const char* key, const std::optional<std::chrono::sys_seconds>& value) {
    return add(key, value ? Json(timestamp(*value)) : Json());
  }
  Object& job(const JobId& id) {
    // A cluster that did not answer a listing has no job to name.
    text("job", id.id != 0 ? id.to_string() : "").add("id", id.id != 0 ? Json(id.id) : Json());
    return text("cluster", id.cluster);
  }
  Object& error(const std::optional<JobError>& error) {
    if (!error) return add("error", nullptr);
    return add(
        "error",
        Object().text("kind", to_string(error->kind)).text("message", error->message).take());
  }
  Object& route(Route route, const std::string& reason) {
    return add("route", route == Route::direct ? "direct" : "sbatch").text("route_reason", reason);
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

/// Everything but the tasks and components.
Json fields_of(const JobStatus& status, WithUsage usage = WithUsage::no) {
  constexpr std::size_t field_count = 36;
  const bool known = status.state != JobState::unknown || !status.error;
  Object object(field_count);
  object.job(status.job).maybe("raw_id", status.raw_id);
  object.maybe("index", status.job.task ? status.job.task : status.job.component);
  object.error(status.error).text("state", to_string(status.state)).add("flags", status.flags);
  object.add("finished", known || status.finished ? Json(status.finished) : Json());
  object.add("succeeded", known ? Json(status.succeeded()) : Json());
  object.maybe("exit_code", status.exit_code).maybe("signal", status.signal);
  object.maybe("derived_exit_code", status.derived_exit_code).maybe("restarts", status.restarts);
  object.add("nodes", status.nodes.empty() ? Json() : Json(status.nodes));
  object.text("nodelist", status.nodelist).text("failed_node", status.failed_node);
  object.text("name", status.name).text("user", status.user).text("partition", status.partition);
  object.text("reason", status.reason).text("explanation", status.explanation());
  object.text("stdout", status.stdout_path).text("stderr", status.stderr_path);
  object.text("work_dir", status.work_dir).time("submit_time", status.submit_time);
  object.time("start_time", status.start_time).time("end_time", status.end_time);
  object.time("expected_start", status.expected_start);
  constexpr std::array sources{"", "controller", "accounting"};
  object.text("source", sources.at(static_cast<std::size_t>(status.source)));
  object.add("counts", counts_of(status)).maybe("complete", status.complete);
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
  object.job(submission.id).error(std::nullopt).route(submission.route, submission.route_reason);
  return dump(object.add("notes", submission.notes).take());
}

std::string to_json(const PreparedJob& job) {
  Json options = Json::array();
  for (const ResolvedOption& option : job.options()) {
    Object entry;
    entry.add("component", option.component).text("name", option.name).maybe("value", option.value);
    options.push_back(entry.text("source", option.source).take());
  }
  Object object;
  object.text("cluster", job.cluster()).route(job.route(), job.route_reason());
  return dump(object.add("options", std::move(options)).add("notes", job.notes()).take());
}

std::string to_json(const Forecast& forecast) {
  Object object;
  object.text("cluster", forecast.cluster).time("start_time", forecast.start_time);
  object.text("partition", forecast.partition).text("nodelist", forecast.nodelist);
  return dump(object.add("cpus", forecast.cpus).take());
}

std::string to_json(const ActionResult& result) {
  return dump(Object()
                  .job(result.job)
                  .error(result.error)
                  .text("resubmit", result.resubmit.to_string())
                  .take());
}

std::string to_json(const LogFile& file) {
  return dump(Object().job(file.job).error(file.error).text("path", file.path).take());
}

std::string to_json(const Finding& finding) {
  Object object;
  object.text("check", finding.check).text("health", to_string(finding.health));
  return dump(object.text("message", finding.message).text("fix", finding.fix).take());
}

std::string nodes_to_json(const std::vector<std::string>& nodes) {
  return dump(Object().add("nodes", nodes).take());
}

StatusFormat::StatusFormat(std::string_view format) {
  const Json known = fields_of({});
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
    if (end == std::string_view::npos || !known.contains(field)) {
      throw BadInput(
          fmt::format("--format: '{{{}}}' is no field; they are those of --json, as in "
                      "'{{job}} {{state}}'",
                      field));
    }
    pieces_.push_back({std::exchange(text, {}), field});
    format.remove_prefix(end + 1);
  }
  pieces_.push_back({text, ""});
}

bool StatusFormat::has(std::string_view field) const {
  return std::ranges::find(pieces_, field, &Piece::field) != pieces_.end();
}

std::string StatusFormat::fill(const JobStatus& status) const {
  const Json fields = fields_of(status);
  std::string line;
  for (const auto& [text, field] : pieces_) {
    line += text;
    if (!field.empty()) line += plain_text(fields.at(field));
  }
  return line;
}

}  // namespace sdirect::cli
