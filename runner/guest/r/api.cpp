#include "runner/guest/r/api.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace sandcell::guest::r {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void* open_library() {
  const std::string path = environment("R_HOME") + "/lib" + environment("R_ARCH") + "/libR.so";
  if (access(path.c_str(), F_OK) != 0) {
    throw std::runtime_error(path +
                             " is missing. Install R from your distribution or conda-forge, or "
                             "build it with ./configure --enable-R-shlib.");
  }
  // Global, because packages expect to find R's symbols in the process.
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

template <typename Pointer>
void look_up(void* library, const char* name, Pointer& pointer) {
  pointer = reinterpret_cast<Pointer>(dlsym(library, name));
  if (pointer == nullptr) {
    throw std::runtime_error(std::string("libR.so has no ") + name + ". Use R 4.1 to 4.6.");
  }
}

}  // namespace

Api api;

void load_api() {
  void* library = open_library();
#define LOOK_UP(name) look_up(library, #name, api.name)
  LOOK_UP(Rf_initialize_R);
  LOOK_UP(setup_Rmainloop);
  LOOK_UP(run_Rmainloop);
  LOOK_UP(R_CleanTempDir);
  LOOK_UP(R_CheckUserInterrupt);
  LOOK_UP(Rf_jump_to_toplevel);
  LOOK_UP(R_ToplevelExec);
  LOOK_UP(Rf_errorcall);
  LOOK_UP(R_ParseVector);
  LOOK_UP(Rf_eval);
  LOOK_UP(Rf_install);
  LOOK_UP(Rf_lang1);
  LOOK_UP(Rf_lang2);
  LOOK_UP(Rf_defineVar);
  LOOK_UP(R_NewEnv);
  LOOK_UP(R_MakeExternalPtrFn);
  LOOK_UP(Rf_protect);
  LOOK_UP(Rf_unprotect);
  LOOK_UP(R_PreserveObject);
  LOOK_UP(R_ReleaseObject);
  LOOK_UP(Rf_mkCharLenCE);
  LOOK_UP(Rf_allocVector);
  LOOK_UP(Rf_ScalarString);
  LOOK_UP(Rf_ScalarLogical);
  LOOK_UP(Rf_asInteger);
  LOOK_UP(Rf_xlength);
  LOOK_UP(RAW);
  LOOK_UP(R_ExternalPtrAddr);
  LOOK_UP(GEgetDevice);
  LOOK_UP(removeInputHandler);
  LOOK_UP(R_NilValue);
  LOOK_UP(R_BaseEnv);
  LOOK_UP(R_interrupts_pending);
  LOOK_UP(R_interrupts_suspended);
  LOOK_UP(R_TempDir);
  LOOK_UP(R_InputHandlers);
  LOOK_UP(R_Outputfile);
  LOOK_UP(R_Consolefile);
  LOOK_UP(ptr_R_ReadConsole);
  LOOK_UP(ptr_R_WriteConsole);
  LOOK_UP(ptr_R_WriteConsoleEx);
  LOOK_UP(ptr_R_CleanUp);
#undef LOOK_UP
}

}  // namespace sandcell::guest::r
