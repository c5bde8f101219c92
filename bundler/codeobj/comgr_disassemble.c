#include "codeobj/comgr_api.h"

#include "base/text.h"
#include "codeobj/comgr.h"

#include <string.h>
#include <sys/param.h>

enum { WORD_SIZE = 4 };

typedef struct {
    const char *isa;
    Bytes code;
    char text[512]; /* of the last instruction */
} Listing;

static uint64_t read_code(uint64_t from, char *to, uint64_t size, void *context)
{
    const Bytes code = ((const Listing *)context)->code;
    if (from >= code.size)
        return 0;
    size = MIN(size, code.size - from);
    memcpy(to, code.data + from, size);
    return size;
}

static void keep_text(const char *instruction, void *context)
{
    Listing *const listing = context;
    snprintf(listing->text, sizeof listing->text, "%s", instruction + strspn(instruction, " \t"));
    size_t length = strcspn(listing->text, "\n");
    while (length > 0 && listing->text[length - 1] == ' ')
        length--;
    listing->text[length] = '\0';
}

static void ignore_address(uint64_t address, void *context)
{
    (void)address;
    (void)context;
}

/* The answer has, for each instruction, one byte for its size and then its text with a NUL. */
static bool list_code(const ComgrApi *api, const void *context, FILE *answer)
{
    Listing listing = *(const Listing *)context;
    ComgrHandle disassembler;
    if (api->create_disassembly_info(listing.isa, read_code, keep_text, ignore_address,
                                     &disassembler) != COMGR_SUCCESS)
        return false;
    for (uint64_t offset = 0, size = 0; listing.code.size - offset >= WORD_SIZE; offset += size) {
        if (api->disassemble_instruction(disassembler, offset, &listing, &size) != COMGR_SUCCESS ||
            size == 0 || size > listing.code.size - offset) {
            size = WORD_SIZE;
            snprintf(listing.text, sizeof listing.text, ".long 0x%08x",
                     cursor_u32(&(Cursor){listing.code, offset}));
        }
        fprintf(answer, "%c%s%c", (int)size, listing.text, '\0');
    }
    return true;
}

bool comgr_disassemble(Arena *arena, const Comgr *comgr, Target target, Bytes code,
                       Disassembly *disassembly, Error *error)
{
    /* Code read as that of another processor would silently change its meaning. */
    if (!strings_contain(comgr->processors, target.processor))
        return FAIL(error, STATUS_UNABLE,
                    "amd_comgr %s (%s) is too old for %s; name a newer ROCm install with --rocm",
                    comgr->version, comgr->path, target.processor);

    const Listing listing = {arena_printf(arena, "amdgcn-amd-amdhsa--%s", target.processor), code};
    Bytes answer;
    if (!comgr_run(arena, comgr, "disassemble the code", list_code, &listing, &answer, error))
        return false;

    *disassembly = (Disassembly){0};
    Cursor rest = {code};
    for (Cursor lines = {answer}; lines.offset < answer.size && !lines.overrun;) {
        Disassembled instruction = {.offset = rest.offset};
        instruction.bytes = cursor_bytes(&rest, cursor_u8(&lines));
        instruction.text = (const char *)answer.data + lines.offset;
        cursor_bytes(&lines, strlen(instruction.text) + 1);
        LIST_ADD(arena, disassembly, instruction);
    }
    return true;
}
