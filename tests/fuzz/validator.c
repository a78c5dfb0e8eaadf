#define _XOPEN_SOURCE 700
#include "validator.h"
#include "random.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY_NAME "libSPIRV-Tools-shared.so"

/* The start of spv_diagnostic_t. */
struct diagnostic
{
    size_t position[3];
    const char *error;
};

struct binary
{
    const uint32_t *words;
    size_t count;
};

static struct
{
    bool (*parse_environment)(const char *name, int *environment);
    void *(*create_context)(int environment);
    void *(*create_options)(void);
    void (*allow_offsets)(void *options, bool allows);
    int (*validate)(void *context, void *options, const struct binary *binary, struct diagnostic **diagnostic);
    void (*destroy_diagnostic)(struct diagnostic *diagnostic);
} tools;

bool validator_is_available(void)
{
    static bool tried;

    if (!tried)
    {
        const char *program = getenv("SPIRV_VAL"), *slash = program ? strrchr(program, '/') : NULL;
        char path[4096] = LIBRARY_NAME;
        void *library;

        tried = true;
        if (slash)
            snprintf(path, sizeof(path), "%.*s/../lib/" LIBRARY_NAME, (int)(slash - program), program);
        if (!(library = dlopen(path, RTLD_NOW)))
            return false;
        tools.parse_environment = dlsym(library, "spvParseTargetEnv");
        tools.create_context = dlsym(library, "spvContextCreate");
        tools.create_options = dlsym(library, "spvValidatorOptionsCreate");
        tools.allow_offsets = dlsym(library, "spvValidatorOptionsSetAllowOffsetTextureOperand");
        tools.validate = dlsym(library, "spvValidateWithOptions");
        tools.destroy_diagnostic = dlsym(library, "spvDiagnosticDestroy");
    }
    return tools.parse_environment && tools.create_context && tools.create_options && tools.allow_offsets
            && tools.validate && tools.destroy_diagnostic;
}

static uint64_t hash_words(const uint32_t *words, size_t count)
{
    uint64_t hash = count;

    for (size_t i = 0; i < count; ++i)
        hash = random_bits(&(struct random){hash ^ words[i]});
    return hash;
}

const char *validate_spirv(struct vkd3d_shader_code module, enum validator_rules rules)
{
    static const char *const environments[] = {"vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4",
            "vulkan1.2", "vulkan1.3", "opengl4.5"};
    /* Validation takes far longer than translation, and many mutants give a module that has already passed. */
    static uint64_t passed[1 << 18];
    static void *contexts[8], *options;
    static char text[1024];
    const uint32_t *words = module.code;
    struct diagnostic *diagnostic = NULL;
    uint32_t which;
    int environment;
    uint64_t hash;

    if (module.size < 20 || module.size % 4 || (which = words[1] >> 8 & 0xff) > 6)
        return "The module has no SPIR-V header.";
    which = rules == RULES_OPENGL ? 7 : which;
    hash = hash_words(words, module.size / 4) + rules;
    if (!validator_is_available() || passed[hash >> 46] == hash)
        return NULL;
    if (!contexts[which] && tools.parse_environment(environments[which], &environment))
        contexts[which] = tools.create_context(environment);
    if (!options)
        options = tools.create_options();
    tools.allow_offsets(options, rules == RULES_PROTON);
    *text = 0;
    if (!tools.validate(contexts[which], options, &(struct binary){words, module.size / 4}, &diagnostic))
        passed[hash >> 46] = hash;
    else
        snprintf(text, sizeof(text), "Invalid SPIR-V: %s", diagnostic ? diagnostic->error : "");
    tools.destroy_diagnostic(diagnostic);
    return *text ? text : NULL;
}
