#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "policy/language.hpp"
#include "runner/output/outcome.hpp"
#include "runner/session/cell_state.hpp"
#include "runner/session/checkpoints.hpp"

// What a session tells the model about the state of its cells. See docs/send.md.
namespace sandcell::runner {

inline constexpr const char* interrupted_notice = "interrupted: variables are kept";
inline constexpr const char* requirements_notice = "requirements: ";
inline constexpr const char* restarted_notice =
    "restarted: fresh interpreters, without the variables";
inline constexpr const char* dropped_notice =
    "running: the connection dropped. Call again with no code for the output";
inline constexpr const char* overtaken_notice =
    "busy: the session was restarted or closed before this cell's turn. Nothing ran";

bool has_notice(const Outcome& outcome, std::string_view start);

std::string busy_notice(bool waits_for_input);

struct Unfinished {
  std::optional<std::string> preparing;  // How far the packages have come.
  bool restoring = false;
  bool reading = false;
  bool interrupted = false;
  bool stoppable = false;  // By a second interrupt.
};
std::string unfinished_notice(const Unfinished& cell);

// Adds what the output does not say already. When several requests wait for one cell, the first
// takes the output and each learns the ending.
void tell_ending(CellState::Phase phase, bool session_closed, Outcome& outcome);

std::string restored_notice(const Checkpoints::Restored& restored, bool held_sql);
std::string not_undone_notice(const std::string& reason, bool cell_withheld);

// These follow the cause of a death after which there is no checkpoint.
inline constexpr const char* lost_copy_clause =
    ". Its checkpoint had been killed, as happens first when memory is short";
std::string fresh_start_clause(policy::Language language, bool held_sql);

}  // namespace sandcell::runner
