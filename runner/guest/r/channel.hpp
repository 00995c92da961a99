#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "os/fd.hpp"

// The control socket of docs/worker-protocol.md. Nothing is read ahead or held back, so an exchange
// may begin in the middle of another. Nothing here calls R, so no interrupt can cut a frame short.
namespace sandcell::guest::r {

enum class Letter : char {
  cell = 'C',
  sql_cell = 'S',
  libraries = 'L',
  peer_request = 'R',
  copy = 'K',
  wake = 'U',
  answer = 'A',
  question = 'Q',
  began = 'B',
  image = 'I',
  waiting = 'W',
  got_input = 'G',
  done = 'D',
};

struct Frame {
  Letter letter;
  std::string payload;
};

// Takes descriptors 3 and 4 out of the reach of child processes.
void open_channel();

// The same, for those of a copy that has woken.
void open_channel(os::Fd new_control, os::Fd new_line);

// Puts them back at 3 and 4, for an exec.
void bequeath_channel();

std::vector<int> channel_descriptors();

// Moves a descriptor above the numbers that scripts and C code assume to be theirs.
os::Fd out_of_the_way(os::Fd descriptor);

// The descriptors of the next packet; none if the socket has closed.
std::vector<os::Fd> receive_descriptors(int socket);
std::vector<os::Fd> receive_from_line();

// Whether this process is a fork of the worker, which has no channel.
bool in_fork();

// Whether we have sent `began`, and not yet `done`.
bool in_cell();

// These end the process if the server has gone, or sends a letter that is not expected.
void send(Letter letter, std::string_view payload = {});
Frame receive(std::initializer_list<Letter> expected);

}  // namespace sandcell::guest::r
