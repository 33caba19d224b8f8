#pragma once

// The parts of the extension module, `outback._core`. The package in outback/ is its only user.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "outback/tools/python/array_games.hpp"
#include "outback/tools/python/gil.hpp"

namespace outback::python {

namespace nb = nanobind;

void bind_games(nb::module_& module);
void bind_batches(nb::module_& module);
void bind_models(nb::module_& module);
void bind_search(nb::module_& module);
void bind_plan(nb::module_& module);
void bind_requests(nb::module_& module);
void bind_ugi_engine(nb::module_& module);

}  // namespace outback::python
