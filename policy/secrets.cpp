#include "policy/secrets.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <string_view>

#include "policy/resolver/text.hpp"
#include "policy/resolver/user_files.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr std::array in_home{".ssh",
                             ".gnupg",
                             ".aws",
                             ".azure",
                             ".kube",
                             ".docker/config.json",
                             ".netrc",
                             ".pgpass",
                             ".my.cnf",
                             ".git-credentials",
                             ".npmrc",
                             ".pypirc",
                             ".Renviron",
                             ".vault-token",
                             ".password-store",
                             ".databrickscfg",
                             ".kaggle",
                             ".cargo/credentials.toml",
                             ".codex/auth.json",
                             ".claude/.credentials.json",
                             ".claude.json",
                             ".claude.json.backup",
                             ".claude/backups",
                             ".duckdb/stored_secrets",
                             ".cache/huggingface/token",
                             ".cache/huggingface/stored_tokens",
                             ".local/share/keyrings",
                             ".terraform.d/credentials.tfrc.json"};

constexpr std::array in_config{"gcloud", "gh", "git/credentials", "rclone"};

// A variable that moves a credential file, and the file's name beneath it.
constexpr std::array<std::array<const char*, 2>, 10> moved{{
    {"CLAUDE_CONFIG_DIR", "/backups"},
    {"CODEX_HOME", "/auth.json"},
    {"CLAUDE_CONFIG_DIR", "/.credentials.json"},
    {"CLAUDE_CONFIG_DIR", "/.claude.json"},
    {"DOCKER_CONFIG", "/config.json"},
    {"HF_HOME", "/token"},
    {"GOOGLE_APPLICATION_CREDENTIALS", ""},
    {"AWS_SHARED_CREDENTIALS_FILE", ""},
    {"KUBECONFIG", ""},
    {"PGPASSFILE", ""},
}};

// Whole words or their endings only, so that TOKENIZERS_PARALLELISM and KEYBOARD stay.
bool is_secret_word(std::string_view word) {
  constexpr std::array endings{"TOKEN",  "SECRET",     "SECRETS",    "PASSWORD",
                               "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS",
                               "APIKEY", "ACCESSKEY",  "SECRETKEY",  "PRIVATEKEY"};
  constexpr std::array words{"KEY", "KEYS", "PASS", "PWD", "PAT", "AUTH", "DSN", "COOKIE"};
  return std::ranges::any_of(endings, [&](const char* ending) { return word.ends_with(ending); }) ||
         std::ranges::find(words, word) != words.end();
}

bool holds_url_password(std::string_view value) {
  return std::ranges::any_of(urls_in(value), [](const UrlInText& url) {
    return url.user.find(':') != std::string_view::npos;
  });
}

// The settings of an installer are secret only if they hold a password.
void add_index_logins(const LaunchContext& context, std::vector<fs::path>& files) {
  std::vector<fs::path> candidates = pip_files(context);
  std::ranges::copy(uv_files(context), std::back_inserter(candidates));
  if (context.home) candidates.push_back(*context.home / ".Rprofile");
  for (const fs::path& path : candidates) {
    if (holds_url_password(read_settings_file(path).value_or(""))) files.push_back(path);
  }
}

}  // namespace

std::vector<fs::path> credential_files(const LaunchContext& context) {
  std::vector<fs::path> files;
  if (context.home) {
    for (const char* name : in_home) files.push_back(*context.home / name);
    for (const char* name : in_config) files.push_back(*context.home / ".config" / name);
  }
  const auto add_beneath = [&](const char* variable, const std::string& rest) {
    std::istringstream places(value_of(context.environment, variable));  // KUBECONFIG is a list.
    for (std::string place; std::getline(places, place, ':');) {
      if (!place.empty()) files.push_back(context.directory / (place + rest));
    }
  };
  for (const char* name : in_config) add_beneath("XDG_CONFIG_HOME", std::string("/") + name);
  for (const auto& [variable, rest] : moved) add_beneath(variable, rest);
  add_index_logins(context, files);
  return files;
}

std::vector<std::string> variables_that_move_credentials() {
  std::vector<std::string> names;
  for (const auto& [variable, rest] : moved) {
    if (std::ranges::find(names, variable) == names.end()) names.emplace_back(variable);
  }
  return names;
}

bool looks_secret(const std::string& name, const std::string& value) {
  if (name == "PWD") return false;
  std::string spaced = name;
  for (char& letter : spaced) {
    const auto byte = static_cast<unsigned char>(letter);
    letter = std::isalpha(byte) != 0 ? static_cast<char>(std::toupper(byte)) : ' ';
  }
  std::istringstream words(spaced);
  for (std::string word; words >> word;) {
    if (is_secret_word(word)) return true;
  }
  return holds_url_password(value);
}

}  // namespace sandcell::policy
