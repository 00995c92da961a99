# Bytecode is made here and never at run time, where one session could plant it for the next.
find_program(python_on_path python3 NO_CACHE)
find_program(system_python python3 PATHS /usr/bin NO_DEFAULT_PATH NO_CACHE)
set(pythons ${python_on_path} ${system_python})
list(FILTER pythons EXCLUDE REGEX NOTFOUND)
list(REMOVE_DUPLICATES pythons)
set(SANDCELL_BYTECODE_PYTHONS "${pythons}" CACHE STRING "The Pythons whose workers start sooner")

# embed_files(target HEADER h.hpp FUNCTION a::files [DIGEST a::digest] ROOT folder GLOBS globs...
#             [BYTECODE package])
#
# Defines the functions that the header declares: one gives the matching files beneath the folder,
# and the other a digest of them. A Python package within the folder can bring its bytecode along.
function(embed_files target)
  cmake_parse_arguments(arg "" "HEADER;FUNCTION;DIGEST;ROOT;BYTECODE" "GLOBS" ${ARGN})
  set(root ${PROJECT_SOURCE_DIR}/${arg_ROOT})
  list(TRANSFORM arg_GLOBS PREPEND ${root}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${arg_GLOBS})
  string(MAKE_C_IDENTIFIER ${arg_ROOT} name)
  set(output ${PROJECT_BINARY_DIR}/embedded_${name}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_embedded.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DROOT=${root} -DHEADER=${arg_HEADER}
            -DFUNCTION=${arg_FUNCTION} -DDIGEST=${arg_DIGEST} -DOUTPUT=${output}
            -DBYTECODE=${arg_BYTECODE} "-DPYTHONS=${SANDCELL_BYTECODE_PYTHONS}" -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
