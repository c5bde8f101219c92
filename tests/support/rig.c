#include "support/unit.h"

#include "base/process.h"
#include "codeobj/elf_file.h"
#include "softgpu/isa/run.h"
#include "softgpu/isa/vector/fill.h"
#include "support/audit.h"
#include "support/rig.h"
#include "support/values.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const targets[] = {"gfx90a", "gfx942", "gfx950", "gfx1151", "gfx1201"};
enum { FIRST_RDNA_TARGET = 3 };

const char *rig_any_target(size_t index)
{
    return index < COUNT_OF(targets) ? targets[index] : NULL;
}

const char *rig_target(size_t index)
{
    return index < FIRST_RDNA_TARGET ? targets[index] : NULL;
}

const char *rig_rdna_target(size_t index)
{
    return rig_any_target(FIRST_RDNA_TARGET + index);
}

bool rig_is_rdna(const Rig *rig)
{
    return rig->grid.architecture->major >= 11;
}

static void note_executed(void *context, const Wave *wave, const Op *op)
{
    Rig *rig = context;
    assert_true(rig->executed_count < COUNT_OF(rig->executed));
    char *name = rig->executed[rig->executed_count];
    instruction_name(&rig->set, op->encoding, op->opcode, name);
    if (rig->audits)
        audit_operands(wave, op, name);
    size_t first = 0;
    while (strcmp(rig->executed[first], name) != 0)
        first++;
    rig->executed_count += first == rig->executed_count;
}

static void expose(Rig *rig, const void *start, size_t size, AllocationKind kind)
{
    assert_true(memory_add(&rig->memory, (Allocation){address_of(start), size, kind}));
}

Rig *rig_start(const char *target, const char *path)
{
    static Rig rig;
    Code_cleanup(&rig.code);
    Memory_cleanup(&rig.memory);
    memset(&rig, 0, sizeof rig);

    rig.target = target;
    rig.audits = true;
    rig.grid.architecture = architecture_find(target);
    HostPath host_path;
    assert_true(host_path_find(path, &host_path));
    instruction_set_fill(&rig.set, rig.grid.architecture, host_path);
    expose(&rig, rig.data, RIG_DATA_SIZE, ALLOCATION_DEVICE);
    expose(&rig, rig.words, sizeof rig.words, ALLOCATION_CODE);
    expose(&rig, rig.descriptor, sizeof rig.descriptor, ALLOCATION_MODULE);
    rig.allotment = rig_is_rdna(&rig) ? RIG_RDNA_ALLOTMENT : RIG_ALLOTMENT;
    rig.grid.sramecc_off = rig_is_rdna(&rig);
    rig.observer = (Observer){.instruction = note_executed, .context = &rig};
    rig.code = (Code){&rig.set, &rig.memory};
    rig.grid.memory = &rig.memory;
    rig.workgroup = (Workgroup){
        &rig.grid, &rig.set,    &rig.memory, &rig.code, &rig.stop, {0}, {WAVE_SIZE_LIMIT, 1, 1},
        rig.lds,   RIG_LDS_SIZE};

    Wave *wave = &rig.wave;
    wave->workgroup = &rig.workgroup;
    wave->observer = &rig.observer;
    wave->scratch = rig.scratch;
    wave->scratch_size = RIG_SCRATCH_SIZE;
    wave_set_size(wave, rig.allotment.lanes);
    wave_set_mode(wave, rig.grid.architecture->major < 12 ? RIG_MODE : RIG_MODE & ~MODE_IEEE);
    wave_set_pair(wave, SGPR_EXEC, ALL_LANES);
    wave_set_pair(wave, 0, address_of(rig.data));
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        wave->vector[0].lane[lane] = lane;
    rig.pc = address_of(rig.words);
    return &rig;
}

void rig_set_lanes(Rig *rig, unsigned lanes)
{
    rig->allotment.lanes = (uint16_t)lanes;
    wave_set_size(&rig->wave, lanes);
}

Strings rig_mnemonics(Arena *arena, const Rig *rig, const char *pattern)
{
    Strings names = {0};
    for (unsigned encoding = 0; encoding < ENCODING_LIMIT; encoding++) {
        for (unsigned opcode = 0; opcode < OPCODE_LIMIT; opcode++) {
            const Instruction *row = rig->set.rows[encoding][opcode];
            if (!row || !row->operation)
                continue;
            char *name = ARENA_NEW(arena, char, MNEMONIC_SIZE);
            instruction_name(&rig->set, 1U << encoding, opcode, name);
            if (matches(name, pattern))
                LIST_ADD(arena, &names, name);
        }
    }
    assert_true(names.count > 0);
    return names;
}

static void copy_section(const ElfFile *file, const char *name, void *to, size_t room)
{
    const ElfSection *section = elf_file_section_named(file, name);
    if (section) {
        assert_true(section->bytes.size <= room);
        memcpy(to, section->bytes.data, section->bytes.size);
    }
}

void rig_load(Rig *rig, const char *assembly)
{
    AUTO(Arena) arena = {0};
    const char *text = arena_printf(&arena, "%s\ns_endpgm\n", assembly);
    const char *arguments[] = {"llvm-mc-22",
                               "-triple=amdgcn-amd-amdhsa",
                               "-filetype=obj",
                               "-mcpu",
                               rig->target,
                               arena_printf(&arena, "-mattr=+wavefrontsize%d%s",
                                            rig->allotment.lanes,
                                            rig->names_halves ? ",+real-true16" : "")};
    const Process process = {{arguments, COUNT_OF(arguments)},
                             .input = {(const uint8_t *)text, strlen(text)}};
    Outcome outcome = {0};
    assert_ok(process_run(&arena, &process, &outcome, &error));
    if (outcome.exit_code != 0)
        fail_msg("%s: %s", rig->target, (const char *)outcome.err.data);

    AUTO(ElfFile) file = {0};
    assert_ok(elf_file_open(&file, outcome.out, &error));
    copy_section(&file, ".text", rig->words, sizeof rig->words);
    copy_section(&file, ".rodata", rig->descriptor, sizeof rig->descriptor);
    Code_cleanup(&rig->code);
    rig->pc = address_of(rig->words);
}

bool rig_run(Rig *rig)
{
    Wave *wave = &rig->wave;
    rig->executed_count = 0;
    wave->next = code_at(&rig->code, rig->pc, rig->allotment);
    do {
        wave->state = WAVE_READY;
        wave_run(wave, UINT32_MAX);
    } while (wave->state < WAVE_ENDED);

    ramps_fill(wave, wave->ramps);
    if (wave->state == WAVE_ENDED)
        rig->pc = wave->next->pc;
    return wave->state == WAVE_ENDED;
}

void rig_load_kernel(Rig *rig, const char *directives, const char *assembly)
{
    enum { ENTRY_OFFSET_AT = 16 };
    AUTO(Arena) arena = {0};
    rig_load(rig, arena_printf(&arena,
                               ".rodata\n.amdhsa_kernel k\n%s\n"
                               ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                               ".end_amdhsa_kernel\n.text\nk:\n%s",
                               directives, assembly));
    const uint64_t offset = address_of(rig->words) - address_of(rig->descriptor);
    memcpy(&rig->descriptor[ENTRY_OFFSET_AT], &offset, sizeof offset);
}

bool rig_dispatch(Rig *rig, Dispatch dispatch)
{
    AUTO(Machine) machine = {rig->grid.architecture, &rig->memory, &rig->observer, .threads = 1};
    rig->executed_count = 0;
    dispatch.descriptor = address_of(rig->descriptor);
    dispatch.kernarg = address_of(rig->data);
    return machine_dispatch(&machine, &dispatch, &rig->stop);
}

void rig_confirm(const Rig *rig)
{
    const char *path = getenv(RIG_LOG_VARIABLE);
    if (!path)
        return;
    FILE *log = fopen(path, "a");
    assert_non_null(log);
    for (size_t i = 0; i < rig->executed_count; i++)
        fprintf(log, "%s %s\n", rig->target, rig->executed[i]);
    assert_int_equal(fclose(log), 0);
}
