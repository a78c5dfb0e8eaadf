/* Result codes and linkage macros, shared by the libraries of the vkd3d family.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The guard is upstream's, so that a program which finds both copies of this header sees only one. */
#ifndef __VKD3D_TYPES_H
#define __VKD3D_TYPES_H

#include <stdarg.h>

#if defined(_WIN32)
#define VKD3D_EXPORT __declspec(dllexport)
#define VKD3D_IMPORT __declspec(dllimport)
#elif defined(__GNUC__)
#define VKD3D_EXPORT __attribute__((visibility("default")))
#define VKD3D_IMPORT
#else
#define VKD3D_EXPORT
#define VKD3D_IMPORT
#endif

/** Ends every public enumeration, so that its size does not depend on the compiler. */
#define VKD3D_FORCE_32_BIT_ENUM(name) name##_FORCE_32BIT = 0x7fffffff

#ifdef __cplusplus
extern "C" {
#endif

/** What functions return. Failures are negative. */
enum vkd3d_result
{
    VKD3D_OK = 0,
    /** Success, with nothing to do. The shader library does not return it. */
    VKD3D_FALSE = 1,
    /** A failure that no other code describes. */
    VKD3D_ERROR = -1,
    VKD3D_ERROR_OUT_OF_MEMORY = -2,
    /** The call is wrong: a malformed structure or container, or an unsupported pair of source and target. */
    VKD3D_ERROR_INVALID_ARGUMENT = -3,
    /** The shader is wrong, or does not fit the interface that the caller described. */
    VKD3D_ERROR_INVALID_SHADER = -4,
    /** The shader uses something that the library or the target cannot express. */
    VKD3D_ERROR_NOT_IMPLEMENTED = -5,
    /** The last three belong to libvkd3d's shader cache. */
    VKD3D_ERROR_KEY_ALREADY_EXISTS = -6,
    VKD3D_ERROR_NOT_FOUND = -7,
    VKD3D_ERROR_MORE_DATA = -8,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_RESULT),
};

/** Receives debug output, in the manner of vprintf(). */
typedef void (*PFN_vkd3d_log)(const char *format, va_list args);

#ifdef __cplusplus
}
#endif

#endif
