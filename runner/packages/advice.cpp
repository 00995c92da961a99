#include "runner/packages/advice.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "policy/requirements.hpp"
#include "runner/packages/install_command.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;
using policy::Resolution;

// Modules whose distribution has another name. Installing the module's name instead would fail,
// or fetch a stranger's package.
constexpr std::array<std::array<std::string_view, 2>, 46> distributions{{
    {"Bio", "biopython"},
    {"Crypto", "pycryptodome"},
    {"IPython", "ipython"},
    {"MySQLdb", "mysqlclient"},
    {"OpenGL", "PyOpenGL"},
    {"OpenSSL", "pyOpenSSL"},
    {"PIL", "pillow"},
    {"attr", "attrs"},
    {"bs4", "beautifulsoup4"},
    {"cv2", "opencv-python-headless"},
    {"dateutil", "python-dateutil"},
    {"dns", "dnspython"},
    {"docx", "python-docx"},
    {"dotenv", "python-dotenv"},
    {"faiss", "faiss-cpu"},
    {"fitz", "pymupdf"},
    {"git", "GitPython"},
    {"github", "PyGithub"},
    {"google.cloud.bigquery", "google-cloud-bigquery"},
    {"google.cloud.storage", "google-cloud-storage"},
    {"google.protobuf", "protobuf"},
    {"googleapiclient", "google-api-python-client"},
    {"grpc", "grpcio"},
    {"imblearn", "imbalanced-learn"},
    {"jwt", "PyJWT"},
    {"magic", "python-magic"},
    {"mpl_toolkits", "matplotlib"},
    {"mysql", "mysql-connector-python"},
    {"odf", "odfpy"},
    {"osgeo", "gdal"},
    {"pkg_resources", "setuptools"},
    {"pptx", "python-pptx"},
    {"psycopg", "psycopg[binary]"},
    {"psycopg2", "psycopg2-binary"},
    {"pylab", "matplotlib"},
    {"pywt", "PyWavelets"},
    {"ruamel", "ruamel.yaml"},
    {"serial", "pyserial"},
    {"skbio", "scikit-bio"},
    {"skimage", "scikit-image"},
    {"sklearn", "scikit-learn"},
    {"skopt", "scikit-optimize"},
    {"slugify", "python-slugify"},
    {"umap", "umap-learn"},
    {"yaml", "PyYAML"},
    {"zmq", "pyzmq"},
}};

std::string distribution_of(const std::string& module) {
  const std::string dotted = module + ".";
  for (const auto& [name, distribution] : distributions) {
    if (dotted.starts_with(name) && dotted[name.size()] == '.') return std::string(distribution);
  }
  return module.substr(0, module.find('.'));
}

bool is_requirement(Language language, const std::string& text) {
  try {
    (language == Language::r ? policy::check_r_requirement
                             : policy::check_python_requirement)(text);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

// What to do in order to get the packages, which are valid requirements.
std::string remedy(Language language, const std::vector<std::string>& packages,
                   Resolution resolution) {
  const std::string key = language == Language::r ? "r" : "python";
  if (resolution == Resolution::disabled) {
    return key + ".resolution is disabled, so only the user can install packages";
  }
  if (resolution == Resolution::fixed) {
    return key + ".resolution is fixed, so ask the user to add to " + key + ".packages";
  }
  std::string list;
  for (const std::string& package : packages) {
    list.append(list.empty() ? "\"" : ", \"").append(package) += '"';
  }
  return "Call send with requirements={\"" + key + "\": [" + (list.empty() ? "\"NAME\"" : list) +
         "]}";
}

}  // namespace

std::string package_for(Language language, const std::string& name) {
  const bool bare = name.find_first_of("[<>=!~ -") == std::string::npos;
  if (!bare || !is_requirement(language, name)) return "";
  const std::string package = language == Language::r ? name : distribution_of(name);
  return is_requirement(language, package) ? package : "";
}

std::string advise_on_missing(Language language, const std::string& name, Resolution resolution) {
  const std::string package = package_for(language, name);
  if (package.empty()) return "";
  return "requirements: " + name + " is not installed. " + remedy(language, {package}, resolution);
}

std::string advise_on_install(Language language, const std::string& code, Resolution resolution) {
  auto packages = find_install_command(language, code);
  if (!packages) return "";
  std::erase_if(*packages,
                [&](const std::string& text) { return !is_requirement(language, text); });
  return std::string("requirements: ") +
         (language == Language::r ? "install.packages" : "pip install") +
         " is not the way to get packages here. " + remedy(language, *packages, resolution);
}

}  // namespace sandcell::runner
