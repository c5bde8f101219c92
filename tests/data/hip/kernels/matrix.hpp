// Matrix instructions, in the layouts that AMD documents, on small integers so that all is exact.

template <class T, int count> using Vector = T __attribute__((ext_vector_type(count)));

static BOTH int left(int row, int k)
{
    return static_cast<int>(scramble(row * 64 + k) % 15) - 7;
}

static BOTH int right(int k, int column)
{
    return static_cast<int>(scramble(5000 + column * 64 + k) % 15) - 7;
}

// A lane holds `depth` neighbouring elements of one row of A and of one column of B.
template <class In, class Out, int size, int depth, class Instruction>
__device__ static void multiply_tile(double *product, Instruction instruction)
{
    constexpr int held = size * size / 64, groups = 64 / size;
    const int along = threadIdx.x % size, group = threadIdx.x / size;
    Vector<In, depth> a, b;
    for (int i = 0; i < depth; i++)
        a[i] = left(along, group * depth + i), b[i] = right(group * depth + i, along);
    const Vector<Out, held> d = instruction(a, b, Vector<Out, held>(1));
    for (int i = 0; i < held; i++) {
        const int row =
            sizeof(Out) == 8 ? i * groups + group : (i / 4 * groups + group) * 4 + i % 4;
        product[row * size + along] = d[i];
    }
}

#define MULTIPLIES(name, In, Out, size, depth, a_and_b...)                                         \
    __global__ void kernel_##name(double *product)                                                 \
    {                                                                                              \
        multiply_tile<In, Out, size, depth>(product, [](auto a, auto b, auto c) {                  \
            return __builtin_amdgcn_##name(a_and_b, c, 0, 0, 0);                                   \
        });                                                                                        \
    }                                                                                              \
    TEST(name##_gives_the_product)                                                                 \
    {                                                                                              \
        expect_product(kernel_##name, size, 64 / size * depth);                                    \
    }

static void expect_product(void (*kernel)(double *), int size, int depth)
{
    double *product = shared<double>(size * size);
    kernel<<<1, 64>>>(product);
    FINISH();
    for (int i = 0; i < size * size; i++) {
        int sum = 1;
        for (int k = 0; k < depth; k++)
            sum += left(i / size, k) * right(k, i % size);
        EQUAL(product[i], sum);
    }
}

MULTIPLIES(mfma_f32_16x16x4f32, float, float, 16, 1, a[0], b[0])
MULTIPLIES(mfma_f32_32x32x2f32, float, float, 32, 1, a[0], b[0])
MULTIPLIES(mfma_f32_16x16x16f16, _Float16, float, 16, 4, a, b)
MULTIPLIES(mfma_f32_32x32x8f16, _Float16, float, 32, 4, a, b)
MULTIPLIES(mfma_f64_16x16x4f64, double, double, 16, 1, a[0], b[0])
#ifdef TARGET_gfx90a
MULTIPLIES(mfma_i32_16x16x16i8, char, int, 16, 4, __builtin_bit_cast(int, a),
           __builtin_bit_cast(int, b))
#else
MULTIPLIES(mfma_i32_32x32x16_i8, char, int, 32, 8, __builtin_bit_cast(long, a),
           __builtin_bit_cast(long, b))
#endif
#ifdef TARGET_gfx950
MULTIPLIES(mfma_f32_16x16x32_f16, _Float16, float, 16, 8, a, b)
MULTIPLIES(mfma_f32_32x32x16_bf16, __bf16, float, 32, 8, a, b)
#endif
