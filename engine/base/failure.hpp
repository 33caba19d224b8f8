#pragma once

#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <string_view>

#include "outback/engine/base/error.hpp"

namespace outback {

inline constexpr int exit_done = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_interrupted = 130;

// What to tell the user of any error. LibTorch follows its messages with a stack trace, and has no
// type for running out of memory on the CPU.
inline std::string failure_message(const std::exception& error) {
  std::string_view text = error.what();
  text = text.substr(0, text.find('\n'));
  const auto says = [&](std::string_view words) { return text.find(words) != text.npos; };
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr || says("DefaultCPUAllocator: "))
    return "out of memory: try fewer threads, or a smaller mb, network or replay window";
  return std::string(text);
}

// For a program's last handler. Returns its exit status.
inline int report_failure(const std::exception& error) {
  std::cerr << "outback: " << failure_message(error) << '\n';
  return dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failure;
}

}  // namespace outback
