# The product of the two transforms has only 32 bits, which is enough for small inputs.
s/return (int64_t)a \* b;/return (int32_t)((uint32_t)a * (uint32_t)b);/
