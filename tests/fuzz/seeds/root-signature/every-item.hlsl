#define main "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS | ALLOW_STREAM_OUTPUT), " \
    "RootConstants(b1, num32BitConstants = 3, space = 1, visibility = SHADER_VISIBILITY_GEOMETRY), " \
    "UAV(space = 2, u5, flags = DATA_VOLATILE), SRV(t9, space = 3, flags = DATA_STATIC), CBV(b0), " \
    "DescriptorTable(CBV(b2, numDescriptors = 4, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE), " \
    "visibility = SHADER_VISIBILITY_PIXEL, UAV(u0, offset = DESCRIPTOR_RANGE_OFFSET_APPEND), " \
    "SRV(t0, numDescriptors = unbounded, offset = 7)), DescriptorTable(Sampler(s0, numDescriptors = 2)), " \
    "StaticSampler(s4, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, addressV = TEXTURE_ADDRESS_MIRROR_ONCE, " \
    "mipLODBias = -1.5f, maxAnisotropy = 2, comparisonFunc = COMPARISON_GREATER, minLOD = 25e-2, maxLOD = 8, " \
    "borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK, space = 1, visibility = SHADER_VISIBILITY_VERTEX)"
