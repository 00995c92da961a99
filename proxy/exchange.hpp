#pragma once

#include <optional>

#include "net/http_reader.hpp"
#include "proxy/link.hpp"

namespace sandcell::proxy {

// Carries one admitted request to its server and the response back, streaming both bodies.
class Exchange {
 public:
  Exchange(Link& link, net::Channel& client, net::HttpReader& request)
      : link_(link), client_(client), request_(request) {}

  // Returns whether the client's connection can carry another request. Throws Refused,
  // net::Broken or net::BadMessage.
  os::Task<bool> run(Url url);

  // After this, a failure can no longer be told to the client.
  bool has_answered() const { return has_answered_; }

 private:
  std::string request_head(const Url& url);
  os::Task<> send_body();
  os::Task<> answer();
  os::Task<> relay_responses();
  os::Task<> relay_final(net::HttpReader& response);
  void stop();

  Link& link_;
  net::Channel& client_;
  net::HttpReader& request_;
  std::optional<net::Deadline> linger_;
  bool may_be_stale_ = false;  // A kept connection on which the server has not yet spoken.
  bool is_sending_ = false;
  bool is_stopped_ = false;
  bool has_answered_ = false;
  bool keep_client_ = false;
  bool keep_server_ = false;
};

}  // namespace sandcell::proxy
