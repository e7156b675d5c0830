"""optimize.py IN.spv OUT.spv - calls the installed shared library through ctypes."""

import ctypes
import sys
from pathlib import Path


class Output(ctypes.Structure):
    _fields_ = (("words", ctypes.c_void_p), ("word_count", ctypes.c_size_t), ("message", ctypes.c_char_p))


nacre = ctypes.CDLL("libnacre.so.0.1")
nacre.nacre_optimize.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.POINTER(Output))
nacre.nacre_free_output.argtypes = (ctypes.POINTER(Output),)
nacre.nacre_free_output.restype = None


def optimize(module: bytes) -> bytes:
    words = (ctypes.c_uint32 * (len(module) // 4)).from_buffer_copy(module)
    output = Output()
    try:
        if nacre.nacre_optimize(words, len(words), None, output) != 0:
            raise ValueError(output.message.decode(errors="replace"))
        return ctypes.string_at(output.words, output.word_count * 4)
    finally:
        nacre.nacre_free_output(output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        Path(sys.argv[2]).write_bytes(optimize(Path(sys.argv[1]).read_bytes()))
    except (OSError, ValueError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
