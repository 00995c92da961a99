#include "runner/guest/r/waking.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/moving.hpp"
#include "runner/guest/r/requests.hpp"
#include "runner/guest/r/runtime.hpp"
#include "runner/guest/r/threads.hpp"

namespace sandcell::guest::r {
namespace {

std::vector<Descriptor> descriptors;

// Sys.sleep() would find a dead descriptor ready for ever.
void stop_watching(int number) {
  for (InputHandler* handler = *api.R_InputHandlers; handler != nullptr; handler = handler->next) {
    if (handler->descriptor != number) continue;
    api.removeInputHandler(api.R_InputHandlers, handler);
    return;
  }
}

const char* fate_of(const Descriptor& descriptor) {
  if (descriptor.revived) return "open";
  return descriptor.kind == Descriptor::Kind::stream ? "stream" : "dead";
}

}  // namespace

void wake(Snapshot snapshot) {
  descriptors = std::move(snapshot.descriptors);
  if (!snapshot.complete) move_out();
  replace_threads();
  for (const Descriptor& descriptor : descriptors) {
    if (!descriptor.revived) stop_watching(descriptor.number);
  }
  const auto remarks = call_to_the_end("wake", "");
  if (!remarks) _exit(EXIT_FAILURE);
  send(Letter::answer, *remarks);
}

Sexp list_descriptors() {
  static std::string list;  // R may leave by longjmp, past the destructor of a local.
  list.clear();
  for (const Descriptor& descriptor : descriptors) {
    list.append(fate_of(descriptor)).append(":").append(descriptor.path).push_back('\0');
  }
  return make_raw(list);
}

Sexp recreate_file(Sexp path) {
  for (Descriptor& descriptor : descriptors) {
    if (descriptor.path == bytes_of(path)) recreate(descriptor);
  }
  return nil();
}

}  // namespace sandcell::guest::r
