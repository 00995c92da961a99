#pragma once

#include <string>

#include "policy/language.hpp"
#include "policy/settings.hpp"

// What the model is told when it lacks a package. A notice comes without its brackets.
namespace sandcell::runner {

// The package that provides a Python module or an R namespace: "sklearn.svm" gives "scikit-learn".
// `name` is untrusted. Empty if it cannot be a package's; otherwise a valid requirement.
std::string package_for(policy::Language language, const std::string& name);

// Shows the `requirements` call for `name`, or the setting that forbids it. Empty as above.
std::string advise_on_missing(policy::Language language, const std::string& name,
                              policy::Resolution resolution);

// The same for a cell that runs `pip install` or `install.packages`. Empty for any other.
std::string advise_on_install(policy::Language language, const std::string& code,
                              policy::Resolution resolution);

}  // namespace sandcell::runner
