/* A family needs nothing but what its own folder would hold. This made-up one has waves of 32,
 * instructions of three words, and its own numbering of registers. */
#include "support/unit.h"

#include "softgpu/isa/decoder.h"
#include "softgpu/isa/grid.h"
#include "softgpu/isa/operations.h"

/* An instruction's words are its opcode, its destination, and two sources of 16 bits. */
enum { ADD, LEFT, BELOW, AND_EXEC, SKIP_IF_NONE, READ_LANE, STORE, END, ENCODING = 1 };
enum { CONSTANT = 0x100, VECTOR = 0x200, SOURCE_NUMBER = 0xff };

#define SOURCES(a, b) ((a) | (b) << 16)

static const Instruction rows[] = {
    {"add", ENCODING, ADD, &vector_add_32},
    {"left", ENCODING, LEFT, &vector_left_32},
    {"below", ENCODING, BELOW, &vector_compare_u32},
    {"and_exec", ENCODING, AND_EXEC, &scalar_and_exec_32},
    {"skip_if_none", ENCODING, SKIP_IF_NONE, &control_branch_on_no_exec},
    {"read_lane", ENCODING, READ_LANE, &lanes_read_lane, SCALAR_RESULT},
    {"store", ENCODING, STORE, &store_32},
    {"end", ENCODING, END, &control_end_program, JUMPS},
};

static void decode_three_words(Decoder *decoder)
{
    enum { LESS = 1 };
    static const OpKind kinds[] = {OP_VECTOR, OP_VECTOR, OP_VECTOR, OP_SCALAR,
                                   OP_SCALAR, OP_VECTOR, OP_GLOBAL, OP_SCALAR};
    const unsigned opcode = field(decoder, 0, 3);
    const uint16_t codes[] = {field(decoder, 64, 16), field(decoder, 80, 16)};
    if (!decoder_take_row(decoder, kinds[opcode], ENCODING, opcode))
        return;
    Op *op = decoder->op;
    op->destination = field(decoder, 32, 7);
    op->immediate = opcode == BELOW ? LESS : opcode == SKIP_IF_NONE ? 3 * op->destination : 0;
    if (op->kind == OP_VECTOR)
        op->vector.mask_destination = op->destination;
    if (op->kind == OP_GLOBAL) {
        op->memory.base = 0;
        op->memory.address = codes[0] & SOURCE_NUMBER;
        op->memory.data[0] = codes[1] & SOURCE_NUMBER;
    }
    for (unsigned i = 0; i < 2 && op->operation->sources[i] != TYPE_NONE; i++)
        op->sources[i] = (Source){
            .kind = codes[i] & VECTOR     ? SOURCE_VECTOR
                    : codes[i] & CONSTANT ? SOURCE_CONSTANT
                                          : SOURCE_SCALAR,
            .index = codes[i] & SOURCE_NUMBER,
            .constant = codes[i] & SOURCE_NUMBER,
            .type = op->operation->sources[i],
        };
}

static bool start_grid(Grid *grid, Stop *stop)
{
    grid->allotment = (Allotment){.lanes = 32, .sgprs = 8, .first_special = SGPR_VCC, .vgprs = 4};
    return true;
}

static void start_wave(const Grid *grid, Wave *wave)
{
    wave_set_mode(wave, 0);
    wave_set_pair(wave, 0, grid->dispatch->kernarg);
    wave_pack_work_item_ids(wave, 1, 3);
}

static uint32_t results[96];

static bool run(const uint32_t *code, size_t size, Stop *stop)
{
    static const OpcodeTable table = OPCODE_TABLE("all", rows);
    static const OpcodeTable *const tables[] = {&table, NULL};
    static const Family family = {tables, .decode = decode_three_words, .start_grid = start_grid,
                                  .start_wave = start_wave};
    static const Architecture architecture = {"made-up", &family, .lds_granule = 1};

    KernelDescriptor descriptor = {0};
    descriptor.entry_offset = (int64_t)(address_of(code) - address_of(&descriptor));
    AUTO(Memory) memory = {0};
    assert_true(memory_add(&memory, (Allocation){address_of(code), size, ALLOCATION_CODE}));
    assert_true(memory_add(&memory, (Allocation){address_of(&descriptor), sizeof descriptor}));
    assert_true(memory_add(&memory, (Allocation){address_of(results), sizeof results}));
    memset(results, 0, sizeof results);
    AUTO(Machine) machine = {&architecture, &memory, .threads = 1};
    return machine_dispatch(
        &machine,
        &(Dispatch){address_of(&descriptor), address_of(results), {1024, 1, 1}, {1024, 1, 1}},
        stop);
}

static void its_waves_have_32_lanes_and_masks_of_one_register(void **state)
{
    /* Each of the first 70 work-items stores its id plus those of lanes 0 and 33, which is lane 1.
     * They wait in s3 and s5, which would be the upper halves of masks. s7 is the last register. */
    static const uint32_t code[][3] = {
        {READ_LANE, 3, SOURCES(VECTOR | 3, CONSTANT | 33)},
        {READ_LANE, 5, SOURCES(VECTOR | 3, CONSTANT | 0)},
        {BELOW, 2, SOURCES(VECTOR | 3, CONSTANT | 70)},
        {BELOW, 7, SOURCES(VECTOR | 3, CONSTANT | 70)},
        {AND_EXEC, 4, SOURCES(2, 0)},
        {SKIP_IF_NONE, 4},
        {LEFT, 0, SOURCES(CONSTANT | 2, VECTOR | 3)},
        {ADD, 1, SOURCES(3, VECTOR | 3)},
        {ADD, 1, SOURCES(5, VECTOR | 1)},
        {STORE, 0, SOURCES(VECTOR | 0, VECTOR | 1)},
        {END},
    };
    assert_true(run(code[0], sizeof code, &(Stop){0}));
    for (uint32_t i = 0; i < COUNT_OF(results); i++)
        assert_int_equal(results[i], i < 70 ? i + (i / 32 * 32 + 1) + i / 32 * 32 : 0);
}

static void a_fault_names_its_instruction_and_work_item(void **state)
{
    static const uint32_t code[][3] = {
        {LEFT, 0, SOURCES(CONSTANT | 2, VECTOR | 3)},
        {STORE, 0, SOURCES(VECTOR | 0, VECTOR | 1)},
        {END},
    };
    Stop stop;
    assert_false(run(code[0], sizeof code, &stop));
    assert_int_equal(stop.kind, STOP_FAULT);
    assert_string_equal(stop.mnemonic, "store");
    assert_int_equal(stop.work_item[0], COUNT_OF(results));
}

static void an_instruction_that_the_code_cuts_short_is_illegal(void **state)
{
    static const uint32_t code[] = {END, 0};
    Stop stop;
    assert_false(run(code, sizeof code, &stop));
    assert_int_equal(stop.kind, STOP_ILLEGAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_waves_have_32_lanes_and_masks_of_one_register),
        cmocka_unit_test(a_fault_names_its_instruction_and_work_item),
        cmocka_unit_test(an_instruction_that_the_code_cuts_short_is_illegal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
