// A portable build's extension module, which gives Python the real one for this CPU.

#include <exception>

#include <Python.h>

#include "outback/engine/base/level_choice.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): Python's name for it
PyMODINIT_FUNC PyInit__core() {
  try {
    return reinterpret_cast<PyObject* (*)()>(
        outback::load_best_level("bindings", "PyInit__core"))();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_ImportError, error.what());
    return nullptr;
  }
}
