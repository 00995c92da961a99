# Writes OUTPUT, a C++ source that holds FILES under their names relative to ROOT. See embed.cmake.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
using namespace std::literals;
std::vector<sandcell::runner::EmbeddedFile> ${FUNCTION}() {
  return {
${entries}  };
}
")
if(DIGEST)
  string(SHA256 sum "${entries}")
  string(SUBSTRING ${sum} 0 16 sum)
  file(APPEND ${OUTPUT} "std::string_view ${DIGEST}() { return \"${sum}\"; }\n")
endif()
