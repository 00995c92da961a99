# Writes OUTPUT, a C++ source that holds FILES under their names relative to ROOT. See embed.cmake.
cmake_minimum_required(VERSION 3.25)
set(contents "")
set(entries "")
set(count 0)

# Each text is an array of its own, apart from the names, so that listing them pages no text in.
function(add_entry name literal)
  math(EXPR count "${count} + 1")
  string(APPEND contents "constexpr char file_${count}[] = ${literal};\n")
  string(APPEND entries "      {\"${name}\", {file_${count}, sizeof file_${count} - 1}},\n")
  return(PROPAGATE contents entries count)
endfunction()

foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} text)
  add_entry(${name} "R\"embedded(${text})embedded\"")
endforeach()

# A module that a Python cannot compile is left out, and is compiled when it is imported.
if(BYTECODE)
  set(copy ${OUTPUT}.bytecode)
  file(REMOVE_RECURSE ${copy})
  file(COPY ${ROOT}/${BYTECODE}/ DESTINATION ${copy}/${BYTECODE} FILES_MATCHING PATTERN *.py)
  foreach(python IN LISTS PYTHONS)
    execute_process(COMMAND ${python} -I -m compileall -qq --invalidation-mode unchecked-hash
                            ${BYTECODE} WORKING_DIRECTORY ${copy})
  endforeach()
  file(GLOB_RECURSE compiled RELATIVE ${copy} ${copy}/*.pyc)
  foreach(name IN LISTS compiled)
    file(READ ${copy}/${name} digits HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped "${digits}")
    add_entry(${name} "\"${escaped}\"")
  endforeach()
  file(REMOVE_RECURSE ${copy})
endif()

file(WRITE ${OUTPUT} "#include \"${HEADER}\"
${contents}
std::vector<sandcell::runner::EmbeddedFile> ${FUNCTION}() {
  return {
${entries}  };
}
")
if(DIGEST)
  string(SHA256 sum "${entries}${contents}")
  string(SUBSTRING ${sum} 0 16 sum)
  file(APPEND ${OUTPUT} "std::string_view ${DIGEST}() { return \"${sum}\"; }\n")
endif()
