#include "os/loop/task.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <string>

#include "os/loop/log.hpp"
#include "os/loop/loop.hpp"

namespace sandcell::os {

void detach(Task<> task) {
  boost::asio::co_spawn(loop(), std::move(task), [](const std::exception_ptr& failure) {
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      log_error(std::string("a task failed: ") + error.what());
    }
  });
}

Task<> yield() { return boost::asio::post(loop(), boost::asio::use_awaitable); }

}  // namespace sandcell::os
