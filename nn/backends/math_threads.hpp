#pragma once

namespace outback {

// The threads that OpenMP and MKL use for one thread's calls. PyTorch's own setting is for the
// whole process, and would outlast our work.
struct MathThreads {
  int openmp = 1;
  int mkl = 1;  // 0 follows the process's setting

  // Sets them for the calling thread, and returns what they were. PyTorch sets them at a thread's
  // first call, so that must have been made.
  MathThreads exchange() const;
};

}  // namespace outback
