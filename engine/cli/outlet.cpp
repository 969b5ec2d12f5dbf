#include "cli/outlet.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/output.hpp"
#include "check/trace/saved.hpp"

namespace kr::cli {

// The files come first: a reader of standard output that goes away must not cost them.
void Outlet::write(const Delivery& delivery) {
  for (const Delivery::File& file : delivery.files) {
    writing_since_ = Clock::now();
    try {
      if (file.is_trace) trace::require_room_for_trace(file.path);
      write_atomically(file.path, file.contents);
    } catch (const InputError& failure) {
      failures_.emplace_back(failure.what());
    }
  }
  writing_since_ = Clock::now();
  std::cout << delivery.text << std::flush;
  std::cerr << delivery.remark;
  writing_since_ = Clock::time_point::max();
}

void Outlet::send(const Delivery& part) {
  const std::scoped_lock lock(mutex_);
  if (!status_) write(part);
}

void Outlet::note_failure(const InputError& failure) {
  const std::scoped_lock lock(mutex_);
  failures_.emplace_back(failure.what());
}

Exit Outlet::close(const Delivery& last) {
  const std::scoped_lock lock(mutex_);
  if (status_) return *status_;
  if (last.status == Exit::Violated) abandoned_ = last.status;
  write(last);
  if (!std::cout) {
    failures_.push_back(
        render({.code = "unwritable-output",
                .message = "cannot write the report to standard output",
                .hint = fmt::format("the exit status would have been {}", static_cast<int>(last.status))}));
  }
  for (const std::string& failure : failures_) std::cerr << failure << '\n';
  return status_.emplace(failures_.empty() ? last.status : Exit::BadInput);
}

bool Outlet::has_been_writing_for(std::chrono::milliseconds time) const {
  return writing_since_.load() < Clock::now() - time;
}

std::optional<Exit> Outlet::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace kr::cli
