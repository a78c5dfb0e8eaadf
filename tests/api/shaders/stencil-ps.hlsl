// dxc: -T ps_6_0 -Qstrip_reflect
uint main(nointerpolation uint id : ID) : SV_StencilRef
{
    return id;
}
