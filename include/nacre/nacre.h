/* Nacre's C API. Any number of threads may call any function at once, each
 * with an output of its own. docs/library.md has examples. */
#ifndef NACRE_NACRE_H
#define NACRE_NACRE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum NacreStatus {
  NACRE_SUCCESS = 0,
  NACRE_ERROR = 1 /* The output's message says why. */
} NacreStatus;

/* Each is the field of that name in nacre::OptimizeOptions. */
typedef enum NacreFlag {
  NACRE_TRIM_INTERFACE = 1,
  NACRE_MINIMIZE_SIZE = 2,
  NACRE_STRIP_DEBUG = 4,
  NACRE_LEGALIZE_HLSL = 8,
  NACRE_FAST_MATH = 16
} NacreFlag;

/* A value for a specialisation constant. */
typedef struct NacreSpecValue {
  const char* constant; /* Its SpecId in decimal, or its name. */
  const char* value;    /* "true", "12", "-3" or "0.5". Hexadecimal, "0x1f", gives the bits. */
} NacreSpecValue;

/* All zeros, or a null pointer, asks for plain -O. */
typedef struct NacreOptions {
  uint32_t flags;                    /* Bits of NacreFlag. One that this version lacks is an error. */
  const char* entry_point;           /* The one to keep, or null for all. */
  const NacreSpecValue* spec_values; /* The constants to freeze. The others stay open. */
  size_t spec_value_count;
  const char* const* skip; /* The names of passes to leave out. */
  size_t skip_count;
} NacreOptions;

/* Set it to all zeros before its first use, and end with nacre_free_output. Between those, each call
 * that succeeds replaces the words, which may be that call's input. One that fails keeps them. */
typedef struct NacreOutput {
  uint32_t* words;
  size_t word_count;
  const char* message; /* Why the last call failed, in UTF-8, or null if it did not. */
} NacreOutput;

/* What `nacre opt -O` does. */
NacreStatus nacre_optimize(const uint32_t* words, size_t word_count, const NacreOptions* options, NacreOutput* output);
/* Frees what the output holds, and sets it to zeros. */
void nacre_free_output(NacreOutput* output);

/* A module that is optimised once, with its constants open, so that each variant costs little. */
typedef struct NacrePrepared NacrePrepared;

/* Sets *prepared, to null on failure. Only the message of `output` is written. */
NacreStatus nacre_prepare(const uint32_t* words, size_t word_count, const NacreOptions* options,
                          NacrePrepared** prepared, NacreOutput* output);
/* Makes a variant. Threads may share `prepared`. */
NacreStatus nacre_specialize(const NacrePrepared* prepared, const NacreSpecValue* values, size_t value_count,
                             NacreOutput* output);
void nacre_free_prepared(NacrePrepared* prepared);

/* Such as "0.1.0". */
const char* nacre_version(void);

#ifdef __cplusplus
}
#endif

#endif
