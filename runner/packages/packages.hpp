#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "policy/language.hpp"
#include "policy/requirements.hpp"

namespace sandcell::runner {

struct SessionSetup;

// One session's requirements, and the packages that have been prepared for them.
class Packages {
 public:
  // Empty if all went well. Otherwise the cause, with the part of the log that matters.
  using Done = std::function<void(std::string failure)>;

  // Touches nothing.
  explicit Packages(std::shared_ptr<const SessionSetup> setup);
  Packages(const Packages&) = delete;
  Packages& operator=(const Packages&) = delete;
  ~Packages();

  // Whether the settings ask for packages or a Python that are not prepared yet.
  bool lacks_configured() const;

  // Prepares what the request leads to, the configured packages included. `done` is called once,
  // perhaps at once. After a failure everything is as before. One preparation runs at a time.
  // Never throws.
  void prepare(const policy::RequirementsRequest& request, Done done);

  // As prepare(), for a module or package that code has asked for. `name` is untrusted.
  void prepare_missing(policy::Language language, const std::string& name, Done done);
  bool is_implicit(policy::Language language) const;

  // Stops the preparation, if there is one. Its `done` is not called.
  void cancel();
  bool preparing() const;
  std::string progress() const;  // The last line of the log.

  // The requirements in force, on one line.
  std::string describe() const;

  // The payload of the `L` frame for R or Python. Empty while there is nothing to tell a new
  // worker.
  std::string libraries(policy::Language language) const;

  // The interpreter to run in place of the selected one.
  std::optional<std::filesystem::path> managed_python() const;

  // A notice that shows the `requirements` call for a missing name, which is untrusted, or says
  // which setting forbids it. Empty if the name cannot be a package's.
  std::string advise(policy::Language language, const std::string& name) const;

  // The same for a cell that runs `pip install` or `install.packages`. Empty for any other.
  std::string advise_on_code(policy::Language language, const std::string& code) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sandcell::runner
