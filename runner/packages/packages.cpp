#include "runner/packages/packages.hpp"

#include "runner/packages/advice.hpp"
#include "runner/packages/preparation.hpp"
#include "runner/packages/requirement_list.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;
using policy::Requirements;
using policy::Resolution;
using Action = policy::RequirementsRequest::Action;

constexpr std::array<Language, 2> in_order{Language::python, Language::r};

Requirements part_of(const Requirements& requirements, Language language) {
  return language == Language::r ? r_part(requirements) : python_part(requirements);
}

}  // namespace

struct Packages::State {
  explicit State(std::shared_ptr<const SessionSetup> shared) : setup(std::move(shared)) {
    if (is_offered(Language::r)) configured.r = settings_of(Language::r).packages;
    if (is_offered(Language::python) || is_offered(Language::sql)) {
      const policy::PythonChoice& choice = setup->interpreters.python_choice();
      configured.python = choice.library.packages;
      if (!choice.version.empty()) configured.python_version = {choice.version};
      lacks_python = choice.kind == policy::PythonChoice::Kind::managed;
    }
  }

  const policy::PackageSettings& settings_of(Language language) const {
    return language == Language::r ? setup->settings->r.library
                                   : setup->interpreters.python_choice().library;
  }

  bool is_offered(Language language) const {
    return !setup->interpreters.of(language).executable.empty() &&
           settings_of(language).resolution != Resolution::disabled;
  }

  // Why the settings do not allow `wanted`, if they do not.
  std::string objection_to(const Requirements& wanted) const {
    for (const Language language : in_order) {
      if (part_of(wanted, language) == part_of(configured, language)) continue;
      const std::string key = language == Language::r ? "r.resolution" : "python.resolution";
      const Resolution resolution = settings_of(language).resolution;
      if (resolution == Resolution::disabled) {
        return key + " is disabled, so nothing can be prepared. Use what is installed, or ask " +
               "the user to change that setting";
      }
      if (resolution == Resolution::fixed) {
        return key + " is fixed, so only the configured packages can be prepared (" +
               runner::describe(part_of(configured, language)) + "). Ask the user to add to them";
      }
    }
    return "";
  }

  // One that the request names is looked at again, since the user's own packages may have changed.
  std::deque<Language> to_resolve(const Requirements& wanted, const Requirements& named) const {
    std::deque<Language> languages;
    for (const Language language : in_order) {
      if (part_of(wanted, language) != part_of(in_force, language) ||
          part_of(named, language) != Requirements() ||
          (language == Language::python && lacks_python)) {
        languages.push_back(language);
      }
    }
    return languages;
  }

  std::shared_ptr<const SessionSetup> setup;
  Requirements configured;
  Requirements in_force;      // Includes the configured ones, once anything has been prepared.
  bool lacks_python = false;  // A managed one.
  bool has_prepared = false;
  PreparedByLanguage prepared{{Language::python, {}}, {Language::r, {}}};
  std::unique_ptr<Preparation> preparation;
};

Packages::Packages(std::shared_ptr<const SessionSetup> setup)
    : state_(std::make_unique<State>(std::move(setup))) {}

Packages::~Packages() = default;

bool Packages::lacks_configured() const {
  return !state_->has_prepared && (state_->lacks_python || state_->configured != Requirements());
}

void Packages::prepare(const policy::RequirementsRequest& request, Done done) {
  State& state = *state_;
  const bool starts_over = request.action == Action::set || request.action == Action::reset;
  const Requirements wanted = combine(
      starts_over || !state.has_prepared ? state.configured : state.in_force, request.requirements);
  if (std::string objection = state.objection_to(wanted); !objection.empty()) {
    return done(std::move(objection));
  }
  state.preparation = std::make_unique<Preparation>(
      *state.setup, wanted, state.prepared,
      [&state, wanted, done = std::move(done)](PreparedByLanguage prepared, std::string failure) {
        state.preparation.reset();
        if (failure.empty()) {
          state.in_force = wanted;
          state.prepared = std::move(prepared);
          state.has_prepared = true;
          state.lacks_python = false;
        }
        done(std::move(failure));
      });
  state.preparation->start(state.to_resolve(wanted, request.requirements));
}

void Packages::prepare_missing(Language language, const std::string& name, Done done) {
  const std::string package = package_for(language, name);
  if (package.empty()) return done("that is not the name of a package");
  policy::RequirementsRequest request;
  (language == Language::r ? request.requirements.r : request.requirements.python) = {package};
  prepare(request, std::move(done));
}

bool Packages::is_implicit(Language language) const {
  return state_->settings_of(language).resolution == Resolution::implicit;
}

void Packages::cancel() { state_->preparation.reset(); }

bool Packages::preparing() const { return state_->preparation != nullptr; }

std::string Packages::progress() const {
  return preparing() ? state_->preparation->progress() : "";
}

std::string Packages::describe() const {
  return runner::describe(state_->has_prepared ? state_->in_force : state_->configured);
}

std::string Packages::libraries(Language language) const {
  Prepared prepared = state_->prepared.at(language);
  prepared.python.reset();
  const bool asks = language == Language::python && is_implicit(language);
  return as_lines(prepared) + (asks ? "implicit=1\n" : "");
}

std::optional<std::filesystem::path> Packages::managed_python() const {
  return state_->prepared.at(Language::python).python;
}

std::string Packages::advise(Language language, const std::string& name) const {
  return advise_on_missing(language, name, state_->settings_of(language).resolution);
}

std::string Packages::advise_on_code(Language language, const std::string& code) const {
  return advise_on_install(language, code, state_->settings_of(language).resolution);
}

}  // namespace sandcell::runner
