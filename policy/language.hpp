#pragma once

#include <array>
#include <string>

namespace sandcell::policy {

enum class Language { r, python, sql };

inline constexpr std::array all_languages{Language::r, Language::python, Language::sql};

// As in an argument or a setting.
inline std::string key_of(Language language) {
  return std::array{"r", "python", "sql"}.at(static_cast<std::size_t>(language));
}

// As in a sentence.
inline std::string name_of(Language language) {
  return std::array{"R", "Python", "SQL"}.at(static_cast<std::size_t>(language));
}

}  // namespace sandcell::policy
