# embed_files(target HEADER h.hpp FUNCTION a::files [DIGEST a::digest] ROOT folder GLOBS globs...)
#
# Defines the functions that the header declares: one gives the matching files beneath the folder,
# and the other a digest of them.
function(embed_files target)
  cmake_parse_arguments(arg "" "HEADER;FUNCTION;DIGEST;ROOT" "GLOBS" ${ARGN})
  set(root ${PROJECT_SOURCE_DIR}/${arg_ROOT})
  list(TRANSFORM arg_GLOBS PREPEND ${root}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${arg_GLOBS})
  string(MAKE_C_IDENTIFIER ${arg_ROOT} name)
  set(output ${PROJECT_BINARY_DIR}/embedded_${name}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_embedded.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DROOT=${root} -DHEADER=${arg_HEADER}
            -DFUNCTION=${arg_FUNCTION} -DDIGEST=${arg_DIGEST} -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
