#include "runner/packages/advice.hpp"

#include "catch.hpp"

namespace sandcell::runner {
namespace {

using enum policy::Language;
using enum policy::Resolution;

TEST_CASE("a missing module is named by its distribution") {
  CHECK(package_for(python, "sklearn.svm") == "scikit-learn");
  CHECK(package_for(python, "attrdict.x") == "attrdict");
  CHECK(package_for(r, "data.table") == "data.table");
  CHECK(
      advise_on_missing(python, "PIL", explicit_only) ==
      R"(requirements: PIL is not installed. Call send with requirements={"python": ["pillow"]})");
  CHECK(advise_on_missing(r, "sf", fixed).ends_with("r.packages"));
}

TEST_CASE("what cannot be a package's name gets no advice") {
  const std::string name = GENERATE("", "_ssl", "a]\n[b", "a==1", "-e", "../a");
  CHECK(advise_on_missing(python, name, explicit_only).empty());
  CHECK(advise_on_missing(r, name, explicit_only).empty());
}

TEST_CASE("every usual spelling of pip install gets the call to make") {
  const std::string code = GENERATE(
      "pip install a b==1", "x = 1\n!pip3 -q install -U a 'b==1'", "%pip install a b==1 -r c.txt",
      "!python -m pip install a b==1 && ls", "os.system('uv pip install a b==1')",
      "subprocess.run('pip install a b==1', shell=True)", "pip.main(['install', 'a', 'b==1'])",
      R"(check_call([sys.executable, "-m", "pip", "install", "a", "b==1"], text=True))");
  INFO(code);
  CHECK(advise_on_install(python, code, explicit_only).ends_with(R"({"python": ["a", "b==1"]})"));
}

TEST_CASE("install.packages gets the call to make") {
  CHECK(advise_on_install(r, "install.packages(c('a', \"b\"), type = 'source')", implicit)
            .ends_with(R"({"r": ["a", "b"]})"));
  CHECK(advise_on_install(r, "utils::install.packages(p, type = 'source')", implicit)
            .ends_with(R"({"r": ["NAME"]})"));
}

TEST_CASE("a cell that only mentions an installer gets no advice") {
  const std::string code = GENERATE("# pip install a", "print('pip install a')", "installed = 1",
                                    "x <- 1 # install.packages('a')", "installed.packages()");
  CHECK(advise_on_install(python, code, explicit_only).empty());
  CHECK(advise_on_install(r, code, explicit_only).empty());
}

}  // namespace
}  // namespace sandcell::runner
