# add_folder(a/b [EXCLUDE entries...] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library a_b from the sources beneath a/b. Its include directory holds links to its own
# entries alone, so including a header of a folder that it does not link fails to compile.
function(add_folder folder)
  cmake_parse_arguments(arg "" "" "EXCLUDE;PUBLIC;PRIVATE" ${ARGN})
  string(REPLACE "/" "_" name ${folder})
  set(root ${PROJECT_SOURCE_DIR}/${folder})
  set(view ${PROJECT_BINARY_DIR}/include/${name})

  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
  list(REMOVE_ITEM entries "" ${arg_EXCLUDE})
  file(REMOVE_RECURSE ${view})
  file(MAKE_DIRECTORY ${view}/${folder})
  set(sources "")
  foreach(entry IN LISTS entries)
    file(CREATE_LINK ${root}/${entry} ${view}/${folder}/${entry} SYMBOLIC)
    if(IS_DIRECTORY ${root}/${entry})
      file(GLOB_RECURSE beneath CONFIGURE_DEPENDS ${root}/${entry}/*.cpp)
      list(APPEND sources ${beneath})
    elseif(entry MATCHES "\\.cpp$")
      list(APPEND sources ${root}/${entry})
    endif()
  endforeach()

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
