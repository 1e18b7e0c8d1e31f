ops:
  - func: get_default_dtype() -> ScalarType
    doc: |
      Give the dtype that factories use unless told otherwise, and that a Python float counts as.

      Example:
          >>> opsmith.get_default_dtype()
          opsmith.float32

  - func: set_default_dtype(ScalarType d, /) -> ()
    doc: |
      Set the default dtype, for every thread.

      A Python complex number counts as `complex128` under `float64`, and else as `complex64`.

      Args:
          d: A real floating-point dtype.

      Example:
          >>> opsmith.set_default_dtype(opsmith.float64)
          >>> opsmith.tensor(0.5).dtype
          opsmith.float64
          >>> opsmith.set_default_dtype(opsmith.float32)

  - func: get_num_threads() -> int
    doc: |
      Tell how many threads an operator may use.

      At first it is `OPSMITH_NUM_THREADS`, or else `OMP_NUM_THREADS`, or else the number of
      processors that the process may use, within its control group's quota.

      Example:
          >>> opsmith.get_num_threads() >= 1
          True

  - func: set_num_threads(int num, /) -> ()
    doc: |
      Set how many threads an operator may use, the caller's included.

      Args:
          num: From 1 to 1024.

      Example:
          >>> before = opsmith.get_num_threads()
          >>> opsmith.set_num_threads(1)
          >>> opsmith.get_num_threads()
          1
          >>> opsmith.set_num_threads(before)
