// A seed for the preprocessor's fuzzer: every directive and operator once.
#include <fixed.h>
#define JOIN(a, b) a ## b
#define QUOTE(a) #a
#define LIST(first, ...) first, __VA_ARGS__
#define SELF SELF + \
    GIVEN
#if defined(JOIN) && (1 << 3) / 2 % 3 >= -~0x1f || !defined QUOTE ? 'a' : 077u
TWICE(JOIN(x, 1)) QUOTE("a\"b" /* c */ d) LIST(1, (2, 3), SELF) __LINE__ __FILE__
#elif 1 ^ 2 | 3 & 4 != 5
#error no
#else
#pragma pack_matrix(row_major)
#endif
#undef SELF
#line 40 "other.hlsl"
#ifndef GUARD
#define GUARD
#include "self.h"
#endif
#ifdef GUARD
float f = 1.5e-3f;
#endif
