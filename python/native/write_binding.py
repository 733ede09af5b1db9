"""write_binding.py OUT.c HEADER...: writes the source of the module libhe._native.

Its declarations are the headers' own text, so no function, constant or field is written twice.
"""

import re
import sys
from pathlib import Path

import cffi

# What the headers and the package use of GMP. The compiler fills in the dots.
GMP = """
typedef struct { ...; } __mpz_struct;
typedef __mpz_struct mpz_t[1];
typedef __mpz_struct *mpz_ptr;
typedef const __mpz_struct *mpz_srcptr;
void mpz_init(mpz_ptr);
void mpz_clear(mpz_ptr);
int mpz_set_str(mpz_ptr, const char *, int);
char *mpz_get_str(char *, int, mpz_srcptr);
size_t mpz_sizeinbase(mpz_srcptr, int);
"""
CALLBACKS = """
extern "Python" bool take_row(void *, const char *const *, const mpz_srcptr *, size_t);
"""


def declarations(header: str) -> str:
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    return text.replace("HE_CALL", "he_status").replace("HE_API", "")


def main(out: str, *headers: str) -> None:
    ffi = cffi.FFI()
    ffi.cdef(GMP)
    for header in headers:
        ffi.cdef(declarations(Path(header).read_text(encoding="utf-8")))
    ffi.cdef(CALLBACKS)
    ffi.set_source("libhe._native", '#include "watch.h"')
    ffi.emit_c_code(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
