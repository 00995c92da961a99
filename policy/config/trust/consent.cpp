#include "policy/config/trust/consent.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "policy/paths.hpp"
#include "policy/printable.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int version = 1;

[[noreturn]] void refuse(const std::string& name, const std::string& problem) {
  throw std::runtime_error("the record of trusted projects, " + name + ", " + problem);
}

[[noreturn]] void refuse_unreadable(const std::string& name) {
  refuse(name, "cannot be read: " + std::generic_category().message(errno));
}

}  // namespace

fs::path trust_file(const LaunchContext& context) {
  return context.state_directory() / "trust.json";
}

TrustStore TrustStore::read(const fs::path& file) {
  const std::string name = printable(file.native());
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) {
    if (errno == ENOENT) return {};
    refuse_unreadable(name);
  }
  if (!S_ISREG(status.st_mode) || status.st_uid != ::geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    refuse(name,
           "is not a file that only you can write. Delete it and run `sandcell config trust`");
  }
  std::ifstream text(file);
  if (!text) refuse_unreadable(name);
  try {
    return parse(text, name);
  } catch (const json::exception&) {
    refuse(name, "is damaged. Repair it, or delete it and run `sandcell config trust`");
  }
}

TrustStore TrustStore::parse(std::istream& text, const std::string& name) {
  const json document = json::parse(text);
  if (document.at("version").get<std::int64_t>() != version) {
    refuse(name, "was written by a newer sandcell. Upgrade this one");
  }
  TrustStore store;
  for (const auto& [project, list] : document.at("projects").get_ref<const json::object_t&>()) {
    for (const json& entry : list.get_ref<const json::array_t&>()) {
      Consent consent{entry.at("setting").get<std::string>(), entry.at("value").get<std::string>()};
      if (entry.contains("amount")) {
        consent.amount = entry.at("amount").get_ref<const json::number_unsigned_t&>();
      }
      store.by_project_[project].push_back(std::move(consent));
    }
  }
  return store;
}

bool TrustStore::knows(const fs::path& project) const {
  return by_project_.contains(printable(project.native()));
}

bool TrustStore::covers(const fs::path& project, const TrustRequest& request) const {
  if (!knows(project)) return false;
  const std::string setting = printable(request.setting);
  const std::string value = printable(request.value);
  return std::ranges::any_of(
      by_project_.at(printable(project.native())), [&](const Consent& given) {
        if (given.setting == "sandbox.network" && given.value == "enabled" &&
            setting == "sandbox.network.proxy.domains.allow") {
          return true;
        }
        if (given.setting != setting) return false;
        if (request.amount) return given.amount >= request.amount;
        return given.value == value || (request.covered_by_parent && given.value.starts_with('/') &&
                                        is_within(value, given.value));
      });
}

void TrustStore::record(const fs::path& project, const std::vector<TrustRequest>& requests) {
  const std::string key = printable(project.native());
  by_project_.erase(key);
  for (const TrustRequest& request : requests) {
    by_project_[key].push_back(
        {printable(request.setting), printable(request.value), request.amount});
  }
}

std::string TrustStore::to_json() const {
  json projects = json::object();
  for (const auto& [project, consents] : by_project_) {
    for (const Consent& consent : consents) {
      json entry{{"setting", consent.setting}, {"value", consent.value}};
      if (consent.amount) entry["amount"] = *consent.amount;
      projects[project].push_back(std::move(entry));
    }
  }
  return json{{"version", version}, {"projects", projects}}.dump(2) + "\n";
}

}  // namespace sandcell::policy
