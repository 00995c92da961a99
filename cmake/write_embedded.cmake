# Writes OUTPUT, a C++ source that holds FILES under their names relative to ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
string(SHA256 digest "${entries}")
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE ${OUTPUT} "#include \"runner/sandbox/embedded_files.hpp\"
namespace sandcell::runner {
using namespace std::literals;
std::string_view embedded_digest() { return \"${digest}\"; }
std::vector<EmbeddedFile> embedded_files() {
  return {
${entries}  };
}
}
")
