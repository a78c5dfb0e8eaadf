#include "dxbc/d3dbc_format.h"

const struct d3dbc_opcode_info d3dbc_opcodes[D3DBC_OP_COUNT] = {
#define OP(number, identifier, text, destinations, sources, group, home) \
    [number] = {text, destinations, sources, D3DBC_GROUP_##group, D3DBC_HOME_##home},
#include "dxbc/d3dbc_opcodes.def"
#undef OP
};

const char d3dbc_semantics[D3DBC_SEMANTIC_COUNT][16] = {"POSITION", "BLENDWEIGHT", "BLENDINDICES", "NORMAL", "PSIZE",
        "TEXCOORD", "TANGENT", "BINORMAL", "TESSFACTOR", "POSITIONT", "COLOR", "FOG", "DEPTH", "SAMPLE", "VPOS",
        "VFACE"};

uint32_t d3dbc_source_count(enum d3dbc_opcode opcode, uint32_t version)
{
    const bool samples_by_stage = opcode == D3DBC_OP_TEXLD || opcode == D3DBC_OP_TEXCRD;

    if (samples_by_stage && version < D3DBC_VERSION(2, 0))
        return version >= D3DBC_VERSION(1, 4);
    /* Two more hold the coefficients of a series. */
    if (opcode == D3DBC_OP_SINCOS && version < D3DBC_VERSION(3, 0))
        return 3;
    return d3dbc_opcodes[opcode].source_count;
}
