#include "runner/guest/r/runtime.hpp"

#include <stdexcept>
#include <string>

#include "runner/guest/r/interrupts.hpp"
#include "runner/guest/r/moving.hpp"
#include "runner/guest/r/plots.hpp"
#include "runner/guest/r/requests.hpp"
#include "runner/guest/r/waking.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int utf8_encoding = 1;
constexpr unsigned raw_type = 24;
constexpr int expected_bindings = 64;
constexpr std::string_view bootstrap =
    "eval(parse(file.path(runtime_directory, 'console.R'), keep.source = FALSE))";

Sexp environment = nullptr;

Sexp evaluate(Sexp call) {
  Sexp value = api.Rf_eval(api.Rf_protect(call), environment);
  api.Rf_unprotect(1);
  return value;
}

void define(const char* name, Sexp value) {
  api.Rf_protect(value);
  api.Rf_defineVar(api.Rf_install(name), value, environment);
  api.Rf_unprotect(1);
}

// Lets our R code, and only that, say .Call(name, ...).
template <typename... Arguments>
void define_routine(const char* name, Sexp (*routine)(Arguments...)) {
  auto* address = reinterpret_cast<void (*)()>(routine);
  define(name, api.R_MakeExternalPtrFn(address, api.Rf_install("native symbol"), nil()));
}

void define_routines() {
  define_routine("c_note_interrupt", note_interrupt);
  define_routine("c_ask", ask);
  define_routine("c_watch_proxy", watch_proxy);
  define_routine("c_send_image", send_image);
  define_routine("c_watch_device", watch_device);
  define_routine("c_forget_device", forget_device);
  define_routine("c_device_changed", device_changed);
  define_routine("c_list_descriptors", list_descriptors);
  define_routine("c_recreate_file", recreate_file);
  define_routine("c_run_apart", run_apart);
  define_routine("c_die_after", die_after);
  define_routine("c_holds_native_state", holds_native_state);
}

}  // namespace

void load_runtime(const char* directory) {
  const bool loaded = contained([directory] {
    environment = api.R_NewEnv(*api.R_BaseEnv, 1, expected_bindings);
    api.R_PreserveObject(environment);
    define("runtime_directory", make_string(directory));
    define("runtime", environment);
    define_routines();
    evaluate(call_runtime("str2lang", make_string(bootstrap)));
  });
  if (!loaded) throw std::runtime_error(std::string("cannot load ") + directory + "/console.R");
}

Sexp call_runtime(const char* function) { return evaluate(api.Rf_lang1(api.Rf_install(function))); }

Sexp call_runtime(const char* function, Sexp argument) {
  api.Rf_protect(argument);
  Sexp value = evaluate(api.Rf_lang2(api.Rf_install(function), argument));
  api.Rf_unprotect(1);
  return value;
}

Sexp make_string(std::string_view utf8) {
  const int size = static_cast<int>(utf8.size());
  return api.Rf_ScalarString(api.Rf_mkCharLenCE(utf8.data(), size, utf8_encoding));
}

Sexp make_raw(std::string_view bytes) {
  Sexp raw = api.Rf_allocVector(raw_type, std::ssize(bytes));
  bytes.copy(api.RAW(raw), bytes.size());
  return raw;
}

std::string_view bytes_of(Sexp raw) {
  return {api.RAW(raw), static_cast<std::size_t>(api.Rf_xlength(raw))};
}

}  // namespace sandcell::guest::r
