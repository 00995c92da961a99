#include "runner/guest/r/plots.hpp"

#include <array>

#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/output.hpp"
#include "runner/guest/r/requests.hpp"
#include "runner/guest/r/runtime.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int most_devices = 64;  // R_MaxDevices

// For each of our devices, the end of its display list when it was last seen; otherwise null.
// Each is kept from the garbage collector, so that no later operation can have its address.
std::array<Sexp, most_devices> seen{};

int slot_of(Sexp number) { return api.Rf_asInteger(number) - 1; }

Sexp last_operation(int slot) {
  const GraphicsDevice* device = api.GEgetDevice(slot);
  return device != nullptr ? device->last_operation : nil();
}

// An empty display list proves nothing: a closed device has one too.
bool changed(int slot) {
  Sexp last = seen.at(slot);
  return last != nullptr && (last == nil() || last != last_operation(slot));
}

void call_if_any_changed(const char* function) {
  for (int slot = 0; slot < most_devices; ++slot) {
    if (!changed(slot)) continue;
    contained([function] { call_runtime(function); });
    return;
  }
}

}  // namespace

void show_finished_plots() { call_if_any_changed("show_finished_plots"); }

void show_open_plots() { call_if_any_changed("show_open_plots"); }

Sexp watch_device(Sexp number) {
  forget_device(number);
  Sexp last = last_operation(slot_of(number));
  api.R_PreserveObject(last);
  seen.at(slot_of(number)) = last;
  return nil();
}

Sexp forget_device(Sexp number) {
  Sexp& last = seen.at(slot_of(number));
  if (last != nullptr) api.R_ReleaseObject(last);
  last = nullptr;
  return nil();
}

Sexp device_changed(Sexp number) { return api.Rf_ScalarLogical(changed(slot_of(number)) ? 1 : 0); }

Sexp send_image(Sexp png) {
  if (in_fork() || !in_cell()) return nil();
  flush_output();
  send(Letter::image, bytes_of(png));
  await_answer();
  return nil();
}

}  // namespace sandcell::guest::r
