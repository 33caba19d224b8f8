#pragma once

#include "outback/tools/web/api.hpp"

namespace outback::web {

// Serves the page until an interrupt. Port 0 takes any that is free, and `listening` is told which.
void serve(Api& api, const std::string& host, int port,
           const std::function<void(int port)>& listening);

}  // namespace outback::web
