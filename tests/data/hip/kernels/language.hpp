// Scratch, calls, globals and arguments.
#define BOTH __host__ __device__
#define CALLED __attribute__((noinline)) BOTH

static BOTH unsigned sort_in_scratch(unsigned seed)
{
    unsigned short items[37];
    for (unsigned i = 0; i < 37; i++) {
        const auto item = static_cast<unsigned short>(scramble(seed * 37 + i));
        unsigned place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
    return items[seed % 37] * 65536u + items[seed * 7 % 37];
}

TEST(each_work_item_has_its_own_array)
{
    AGREES(unsigned, sort_in_scratch);
}

struct Record {
    char tag;
    double weight;
    short parts[9];
};

static CALLED Record make_record(unsigned seed, unsigned *calls)
{
    Record record = {static_cast<char>(seed), seed * 0.25};
    for (int i = 0; i < 9; i++)
        record.parts[i] = static_cast<short>(scramble(seed + i));
    ++*calls;
    return record;
}

static CALLED long long weigh_record(Record record, unsigned which)
{
    return record.tag + static_cast<long long>(record.weight * 8) * record.parts[which % 9];
}

static BOTH long long pass_records(unsigned seed)
{
    unsigned calls = 0;
    long long sum = 0;
    for (unsigned i = 0; i <= seed % 4; i++)
        sum += weigh_record(make_record(seed + i, &calls), seed);
    return sum * calls;
}

TEST(structures_and_pointers_to_the_stack_pass_through_real_calls)
{
    AGREES(long long, pass_records);
}

static CALLED unsigned ackermann(unsigned m, unsigned n)
{
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

static BOTH unsigned recurse(unsigned seed)
{
    return ackermann(seed % 3, seed % 7);
}

TEST(lanes_recurse_to_different_depths)
{
    AGREES(unsigned, recurse);
}

static CALLED unsigned twice(unsigned x)
{
    return 2 * x;
}

static CALLED unsigned inverted(unsigned x)
{
    return ~x;
}

static CALLED unsigned seventh(unsigned x)
{
    return x / 7;
}

__device__ unsigned (*operations[])(unsigned) = {twice, inverted, seventh};
__constant__ unsigned primes[] = {2, 3, 5, 7, 11};
__device__ const unsigned *last_primes = primes + 2;
__device__ const char *words[] = {"zero", "one", "two"};

__global__ void follow_pointers(unsigned *results)
{
    const unsigned i = threadIdx.x;
    results[i] = operations[i % 3](scramble(i)) + last_primes[i / 3 % 3] * words[i / 9 % 3][1];
}

TEST(pointers_in_globals_are_relocated_and_lanes_call_different_functions)
{
    unsigned *results = shared<unsigned>(70);
    follow_pointers<<<1, 70>>>(results);
    FINISH();
    unsigned (*const on_host[])(unsigned) = {twice, inverted, seventh};
    const unsigned factors[] = {5, 7, 11};
    for (unsigned i = 0; i < 70; i++)
        EQUAL(results[i], on_host[i % 3](scramble(i)) + factors[i / 3 % 3] * "enw"[i / 9 % 3]);
}

struct Shape {
    virtual BOTH unsigned area() const = 0;
    unsigned side = 0;
};

struct Square : Shape {
    BOTH unsigned area() const override
    {
        return side * side;
    }
};

struct Triangle : Shape {
    BOTH unsigned area() const override
    {
        return side * side / 2;
    }
};

static CALLED unsigned area_of(const Shape *shape)
{
    return shape->area();
}

static BOTH unsigned call_virtually(unsigned seed)
{
    Square square;
    Triangle triangle;
    Shape *shape = scramble(seed) & 1 ? static_cast<Shape *>(&square) : &triangle;
    shape->side = seed;
    return area_of(shape);
}

TEST(virtual_functions_are_found_through_their_tables)
{
    AGREES(unsigned, call_virtually);
}

static BOTH unsigned wander(unsigned seed)
{
    unsigned state = seed;
    for (unsigned step = 0; step < 40; step++) {
        switch (scramble(state) % 7) {
        case 0:
            continue;
        case 1:
            state += step;
            break;
        case 2:
            while (state % 5)
                state++;
            [[fallthrough]];
        case 3:
            state = state * 3 + 1;
            break;
        case 4:
            if (step > 20)
                return state;
            [[fallthrough]];
        default:
            state ^= state >> 3 | 1;
        }
    }
    return ~state;
}

TEST(lanes_diverge_and_meet_again)
{
    AGREES(unsigned, wander);
}

__device__ __attribute__((noinline)) static void bump(int *anywhere, int amount)
{
    *anywhere += amount;
}

__global__ void use_flat_pointers(int *results)
{
    __shared__ int local[64];
    const int i = threadIdx.x;
    int own = 1000;
    local[i] = 2000;
    bump(i % 3 == 0 ? &own : i % 3 == 1 ? &local[i] : &results[i], i);
    results[i] = results[i] * 10000 + own * 2 + local[i];
}

TEST(one_flat_access_reaches_scratch_lds_and_global_memory)
{
    int *results = shared<int>(64);
    use_flat_pointers<<<1, 64>>>(results);
    FINISH();
    for (int i = 0; i < 64; i++)
        EQUAL(results[i], 4000 + i * (i % 3 == 0 ? 2 : i % 3 == 1 ? 1 : 10000));
}

struct Table {
    int entries[300];
};

__global__ void take_arguments(char a, double *sum, short b, float c, bool d, long long e,
                               Table table, double f)
{
    sum[threadIdx.x] = f + a + b + c + d + e + table.entries[threadIdx.x * 100];
}

TEST(arguments_of_every_size_arrive)
{
    Table table;
    for (int i = 0; i < 300; i++)
        table.entries[i] = i * 1000;
    double *sums = shared<double>(3);
    take_arguments<<<1, 3>>>(-3, sums, -200, 0.5f, true, 1ll << 40, table, 0.25);
    FINISH();
    for (int i = 0; i < 3; i++)
        EQUAL(sums[i], 0x1p40 - 201.25 + i * 100000);
}

typedef float Sixteen __attribute__((ext_vector_type(16)));

// Both arrays stay in registers, and are read before the index is tested.
__global__ void pick(Sixteen *own, Sixteen common, float *picked, unsigned index)
{
    const Sixteen squares = own[threadIdx.x] * own[threadIdx.x];
    own[threadIdx.x] = squares;
    const float first = index < 16 ? squares[index] : -1;
    const float second = index < 16 ? common[index] : -2;
    picked[threadIdx.x] = first + second;
}

TEST(an_index_beyond_an_array_in_registers_is_no_fault_if_it_is_tested)
{
    Sixteen *own = shared<Sixteen>();
    float *picked = shared<float>();
    for (const unsigned index : {5u, 16u, 200u, ~0u}) {
        *own = 3;
        pick<<<1, 1>>>(own, Sixteen(7), picked, index);
        FINISH();
        EQUAL(*picked, index < 16 ? 16 : -3);
    }
}
