/* Translates DXIL or DXBC on standard input to SPIR-V on standard output, through dxil-spirv's interface. */
#include <dxil_spirv_c.h>
#include <stdio.h>

int main(void)
{
    static char source[1 << 22];
    const size_t size = fread(source, 1, sizeof(source), stdin);
    dxil_spv_parsed_blob blob = NULL;
    dxil_spv_converter converter = NULL;
    dxil_spv_compiled_spirv spirv;
    int status = 1;

    /* The cause of a failure goes to standard error. */
    if (dxil_spv_parse_dxil_blob(source, size, &blob) == DXIL_SPV_SUCCESS
            && dxil_spv_create_converter(blob, &converter) == DXIL_SPV_SUCCESS
            && dxil_spv_converter_run(converter) == DXIL_SPV_SUCCESS
            && dxil_spv_converter_get_compiled_spirv(converter, &spirv) == DXIL_SPV_SUCCESS)
        status = fwrite(spirv.data, 1, spirv.size, stdout) != spirv.size || fflush(stdout);

    dxil_spv_converter_free(converter);
    dxil_spv_parsed_blob_free(blob);
    return status;
}
