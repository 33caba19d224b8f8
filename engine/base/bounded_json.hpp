#pragma once

// JSON from outside that keeps its order, or is passed on. Unbounded, its depth would overflow the
// stack when it is copied, and an ordered object's keys would take quadratic time.

#include <tuple>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/json.hpp"

namespace outback {

struct JsonBounds {
  int depth;
  std::size_t keys;  // of any one object

  // Throws an InputError about `subject`.
  Json parse_object(std::string_view text, std::string_view subject) const {
    // A first pass keeps nothing, and counts every key, even one that a later one would replace.
    using Event = Json::parse_event_t;
    std::vector<std::size_t> keys_at(depth + 2);
    const auto count = [&](int level, Event event, const Json& /*value*/) {
      if (level > depth) refuse("{} nests deeper than {} levels", subject, depth);
      if (event == Event::object_start) keys_at[level + 1] = 0;
      if (event == Event::key && ++keys_at[level] > keys)
        refuse("{} has over {} keys", subject, keys);
      return false;
    };
    std::ignore = Json::parse(text, count, false);
    Json object = Json::parse(text, nullptr, false);
    if (!object.is_object()) refuse("{} is not a JSON object", subject);
    return object;
  }
};

}  // namespace outback
