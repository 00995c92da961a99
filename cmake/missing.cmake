# Collects what the build lacks, so that one message names it all, with the command that installs it.

# need(FOUND "What it is" debian-package fedora-packages)
function(need found what debian fedora)
  if(NOT ${found})
    set_property(GLOBAL APPEND PROPERTY missing_names ${what})
    set_property(GLOBAL APPEND PROPERTY missing_debian ${debian})
    set_property(GLOBAL APPEND PROPERTY missing_fedora ${fedora})
  endif()
endfunction()

function(stop_if_anything_is_missing)
  foreach(kind names debian fedora)
    get_property(${kind} GLOBAL PROPERTY missing_${kind})
  endforeach()
  if(NOT names)
    return()
  endif()
  list(JOIN names ", " names)
  list(JOIN debian " " debian)
  list(JOIN fedora " " fedora)
  # CMake does not wrap indented lines, so the commands can be copied.
  message(FATAL_ERROR "Building sandcell needs ${names}.\n"
          "  On Debian or Ubuntu:  sudo apt-get install ${debian}\n"
          "  On Fedora:            sudo dnf install ${fedora}\n"
          "Elsewhere, install the development packages of the same. See docs/install.md.")
endfunction()
