#pragma once

#include <cstddef>
#include <cstdio>

// The part of libR.so that we use, under R's own names. It is looked up at run time, so that one
// build works with any R and needs none to compile.
//
// R leaves by longjmp. No object with a destructor may be alive across a call that can raise an R
// error or an interrupt, unless `contained` stands between the two.
namespace sandcell::guest::r {

struct Object;
using Sexp = Object*;

// The first members of GEDevDesc in R_ext/GraphicsEngine.h.
struct GraphicsDevice {
  void* driver;
  int display_list_on;
  Sexp display_list;
  Sexp last_operation;
};

// The first members of InputHandler in R_ext/eventloop.h.
struct InputHandler {
  int activity;
  int descriptor;
  void (*handler)(void*);
  InputHandler* next;
};

// NOLINTBEGIN(readability-identifier-naming)
struct Api {
  int (*Rf_initialize_R)(int, char**);
  void (*setup_Rmainloop)();
  void (*run_Rmainloop)();
  void (*R_CleanTempDir)();
  void (*R_CheckUserInterrupt)();
  void (*Rf_jump_to_toplevel)();
  int (*R_ToplevelExec)(void (*)(void*), void*);
  void (*Rf_errorcall)(Sexp, const char*, ...);

  Sexp (*R_ParseVector)(Sexp, int, int*, Sexp);
  Sexp (*Rf_eval)(Sexp, Sexp);
  Sexp (*Rf_install)(const char*);
  Sexp (*Rf_lang1)(Sexp);
  Sexp (*Rf_lang2)(Sexp, Sexp);
  void (*Rf_defineVar)(Sexp, Sexp, Sexp);
  Sexp (*R_NewEnv)(Sexp, int, int);
  Sexp (*R_MakeExternalPtrFn)(void (*)(), Sexp, Sexp);

  Sexp (*Rf_protect)(Sexp);
  void (*Rf_unprotect)(int);
  void (*R_PreserveObject)(Sexp);
  void (*R_ReleaseObject)(Sexp);

  Sexp (*Rf_mkCharLenCE)(const char*, int, int);
  Sexp (*Rf_allocVector)(unsigned, std::ptrdiff_t);
  Sexp (*Rf_ScalarString)(Sexp);
  Sexp (*Rf_ScalarLogical)(int);
  int (*Rf_asInteger)(Sexp);
  std::ptrdiff_t (*Rf_xlength)(Sexp);
  char* (*RAW)(Sexp);
  void* (*R_ExternalPtrAddr)(Sexp);
  GraphicsDevice* (*GEgetDevice)(int);
  int (*removeInputHandler)(InputHandler**, InputHandler*);

  Sexp* R_NilValue;
  Sexp* R_BaseEnv;
  volatile int* R_interrupts_pending;
  int* R_interrupts_suspended;
  char** R_TempDir;
  InputHandler** R_InputHandlers;
  std::FILE** R_Outputfile;
  std::FILE** R_Consolefile;

  int (**ptr_R_ReadConsole)(const char*, char*, int, int);
  void (**ptr_R_WriteConsole)(const char*, int);
  void (**ptr_R_WriteConsoleEx)(const char*, int, int);
  void (**ptr_R_CleanUp)(int, int, int);
};
// NOLINTEND(readability-identifier-naming)

extern Api api;

// Fills `api` from the R in R_HOME. Throws with the cause and the fix.
void load_api();

inline Sexp nil() { return *api.R_NilValue; }

// Runs `action`, and says whether it finished. An R error or interrupt goes no further than here.
template <typename Action>
bool contained(Action action) {
  return api.R_ToplevelExec([](void* data) { (*static_cast<Action*>(data))(); }, &action) != 0;
}

}  // namespace sandcell::guest::r
