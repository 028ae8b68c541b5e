// Sectors: strides, offsets, widths and structs in global memory.
#include "probe.cuh"

PROBE(contiguous)
{
    out[GLOBAL_T] = in[GLOBAL_T];
}

PROBE(shifted_by_one)
{
    out[GLOBAL_T + 3] = in[GLOBAL_T + one];
}

PROBE(strided)
{
    out[GLOBAL_T * 33] = in[GLOBAL_T * 2] + in[GLOBAL_T * 5];
}

PROBE(reversed_and_broadcast)
{
    out[255 - GLOBAL_T] = in[one] + in[T / 8];
}

PROBE(gathered)
{
    out[GLOBAL_T] = in[(int)in[GLOBAL_T] * 19];
}

PROBE(bytes_and_shorts)
{
    ((char *)out)[GLOBAL_T] = ((const short *)in)[3 * GLOBAL_T];
}

PROBE(float4_copy)
{
    ((float4 *)out)[GLOBAL_T] = ((const float4 *)in)[GLOBAL_T + one];
}

PROBE(float4_broadcast)
{
    ((float4 *)out)[2 * GLOBAL_T] = ((const float4 *)in)[T % 4];
}

PROBE(doubles_strided)
{
    ((double *)out)[GLOBAL_T] = ((const double *)in)[3 * GLOBAL_T];
}

PROBE(array_of_structs)
{
    const float3 v = ((const float3 *)in)[GLOBAL_T];

    ((float3 *)out)[GLOBAL_T] = make_float3(v.y, v.z, v.x);
}

PROBE(partial_warps)
{
    if (T % 5 < 2 && T < 70)
        out[GLOBAL_T] = in[GLOBAL_T];
}

PROBE(atomics_are_not_loads)
{
    atomicAdd(&out[(int)in[GLOBAL_T]], 1.0f);
}
