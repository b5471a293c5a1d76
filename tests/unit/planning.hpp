#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "request/plan.hpp"
#include "request/script.hpp"
#include "sdirect/job_request.hpp"

/// Plans submissions for a made-up host, with no Slurm.
struct Planning {
  Planning() {
    // These grammars are libslurm's.
    dialect.parse_time = [](auto&&...) { return std::nullopt; };
    dialect.compress_hosts = [](auto&&...) { return std::nullopt; };
    dialect.read_host_file = [](auto&&...) { return std::nullopt; };
    dialect.parse_memory_binding = [](auto&&...) { return std::nullopt; };
  }

  sdirect::Dialect dialect;
  sdirect::Grammar grammar;
  sdirect::Configuration configuration;
  sdirect::Environment variables;
  std::vector<std::string> cli_filters;
  bool schedules_gpus = true;

  void configure(std::string_view text,
                 sdirect::Configuration::Owner owner = sdirect::Configuration::Owner::user) {
    configuration.add(text, "config.toml", owner, grammar);
  }

  [[nodiscard]] sdirect::Plan plan(const std::string& flags, const std::string& directives = "",
                                   const std::string& cluster = "alpha") const {
    auto request = sdirect::JobRequest::from_text("#!/bin/sh\n#SBATCH " + directives + "\n");
    request.script_path = "/home/job.sh";
    const std::vector<std::string> words = sdirect::split_arguments(flags);
    for (const auto& use : grammar.parse(words).uses) request.set(use.option->name, use.value);
    const sdirect::Surroundings surroundings{
        .dialect = &dialect,
        .grammar = &grammar,
        .configuration = &configuration,
        .caller = {.environment = variables, .directory = "/home", .host = "login", .limits = {}},
        .cli_filters = cli_filters,
        .schedules_gpus = [this](const std::string&) { return schedules_gpus; },
        .vet_dependency = [](const std::string&, sdirect::Dependency&) {}};
    return sdirect::Planner(request, surroundings).plan(cluster);
  }

  /// The options that hold, in alphabetical order.
  [[nodiscard]] std::string options(const std::string& flags, const std::string& directives = "",
                                    const std::string& cluster = "alpha") const {
    const sdirect::Plan made = plan(flags, directives, cluster);
    std::set<std::string> held;
    for (const sdirect::Setting& setting : made.settings.front()) held.insert(setting.as_flag());
    return fmt::format("{}", fmt::join(held, " "));
  }
};
