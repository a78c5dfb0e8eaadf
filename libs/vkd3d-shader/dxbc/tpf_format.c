#include "dxbc/tpf_format.h"

const struct tpf_opcode_info tpf_opcodes[TPF_OP_COUNT] = {
#define OP(number, identifier, text, destinations, sources, group) \
    [number] = {text, destinations, sources, sizeof(destinations) - 1, sizeof(sources) - 1, TPF_GROUP_##group},
#include "dxbc/tpf_opcodes.def"
#undef OP
};

const char *const tpf_register_names[TPF_REGISTER_COUNT] = {
#define REGISTER(identifier, text) text,
        TPF_REGISTERS(REGISTER)
#undef REGISTER
};
