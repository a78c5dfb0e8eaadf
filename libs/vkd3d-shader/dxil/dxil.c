/* The front end from the top: the module, the entry point, then its code. */
#include "dxil/dxil.h"

#include "dxil/debug.h"

#define BASE_WORK_LIMIT (1u << 19)
#define WORK_PER_INPUT_BYTE 2

static void start_function(struct dxil_reader *r, enum vsir_function_role role)
{
    r->program->function_count = role + 1;
    r->b = (struct vsir_builder){r->program, &r->program->functions[role], 0};
    vsir_add_block(r->program, r->b.function);
    for (uint32_t i = 0; i < r->handles.count; ++i)
        r->handles.items[i].handle = 0;
}

static void pass_control_point_through(struct dxil_reader *r)
{
    const struct vsir_element *inputs = r->program->signatures[VSIR_SIGNATURE_INPUT].items;
    const vsir_id point = vsir_build(&r->b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_CONTROL_POINT_ID, NULL, 0);

    for (uint32_t i = 0; i < r->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *output = &r->program->signatures[VSIR_SIGNATURE_OUTPUT].items[i];

        if (i >= r->program->signatures[VSIR_SIGNATURE_INPUT].count || inputs[i].rows != output->rows
                || inputs[i].columns != output->columns || inputs[i].data_type != output->data_type)
            reader_fail(r, DXIL_ERROR_SIGNATURE, "Output %s is passed through, but no input matches it.",
                    output->semantic_name);
        for (uint32_t j = 0; j < (uint32_t)output->rows * output->columns; ++j)
        {
            const vsir_id row = vsir_u32(r->program, j / output->columns);
            const vsir_id value = vsir_build(&r->b, VSIR_OP_LOAD_IO, vsir_data_scalar(output->data_type),
                    vsir_io_literal(VSIR_SIGNATURE_INPUT, i, j % output->columns), WORDS(row, point));

            vsir_build(&r->b, VSIR_OP_STORE_IO, VSIR_VOID,
                    vsir_io_literal(VSIR_SIGNATURE_OUTPUT, i, j % output->columns), WORDS(row, point, value));
        }
    }
    vsir_end_with_return(&r->b);
}

/* A library initialises its static variables in functions that a linker would call. Each is the second member of an
 * entry in a constant array. */
static void run_constructors(struct dxil_reader *r)
{
    const uint32_t initialiser = r->module.globals.items[r->module.constructors - 1].initialiser;
    struct dxil_value list;

    r->values = r->module.values.items;
    r->value_count = r->module.values.count;
    list = *dxil_resolve(r, (uint64_t)initialiser - 1, 0);
    ++r->call_depth;
    for (uint32_t i = 0; list.kind == DXIL_VALUE_AGGREGATE && i < list.count; ++i)
    {
        const struct dxil_value function = dxil_part(r, dxil_part(r, list, i), 1);

        if (function.kind == DXIL_VALUE_FUNCTION)
            dxil_inline(r, &r->module.functions.items[function.index], NULL);
    }
    --r->call_depth;
}

/* Only ray tracing stages have parameters: a payload or callable data, then hit attributes. */
static void translate_entry(struct dxil_reader *r)
{
    const struct dxil_type *type = &r->module.types.items[r->entry->type];
    const enum vsir_storage storages[] = {r->program->stage == VSIR_STAGE_CALLABLE ? VSIR_STORAGE_INCOMING_CALLABLE_DATA
                                                                                   : VSIR_STORAGE_INCOMING_RAY_PAYLOAD,
            VSIR_STORAGE_HIT_ATTRIBUTES};
    struct dxil_value arguments[ARRAY_SIZE(storages)];

    if (type->count > ARRAY_SIZE(storages))
        reader_fail(r, DXIL_ERROR_ENTRY_POINT, "The entry point has %" PRIu32 " parameters.", type->count);
    for (uint32_t i = 0; i < type->count; ++i)
        arguments[i] =
                dxil_new_variable(r, storages[i], dxil_pointee(&r->module, &r->module.types.items[type->members[i]]));
    if (r->module.constructors)
        run_constructors(r);
    dxil_inline(r, r->entry, arguments);
    if (r->program->stage == VSIR_STAGE_AMPLIFICATION)
        dxil_finish_amplification(r);
}

struct dxil_reader *dxil_open(struct shader_context *context, const void *section, size_t size)
{
    struct dxil_reader *r = ARENA_NEW(&context->arena, struct dxil_reader, 1);

    r->budget.limit = BASE_WORK_LIMIT + (uint64_t)size * WORK_PER_INPUT_BYTE;
    context_reserve_scratch(context);
    dxil_read_module(&r->module, context, section, size);
    return r;
}

void dxil_read_constants_as_floats(struct dxil_reader *r)
{
    r->constants_are_floats = true;
}

void dxil_keep_debug_information(struct dxil_reader *r, const struct dxbc_container *container)
{
    r->debug_container = container;
}

struct vsir_program *dxil_translate(struct dxil_reader *r, const char *name)
{
    dxil_read_entry_point(r, name);
    if (r->debug_container)
    {
        dxil_name_resources(r);
        dxil_read_lines(r);
    }
    start_function(r, VSIR_FUNCTION_MAIN);
    if (r->entry)
        translate_entry(r);
    else
        pass_control_point_through(r);
    if (r->patch_constant_function)
    {
        start_function(r, VSIR_FUNCTION_PATCH_CONSTANT);
        dxil_inline(r, r->patch_constant_function, NULL);
    }
    context_clear_scratch(r->module.context);
    dxil_finish_kept_handles(r);
    if (r->program->properties.flags & VSIR_PROGRAM_NO_REFACTORING)
        vsir_make_precise(r->program);
    return r->program;
}
