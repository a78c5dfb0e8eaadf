/* AddressSanitizer makes stack frames larger, and the tests several times slower. */
#ifndef TESTS_CFG_SANITIZED_H
#define TESTS_CFG_SANITIZED_H

#if defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#else
#define IS_SANITIZED 0
#endif

#endif
