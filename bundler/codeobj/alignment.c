#include "codeobj/alignment.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Past these, two files are simply different. */
enum { MOST_SPOTS = 1 << 20, MOST_STRINGS = 4096, LONGEST_STRING = 4096, LONGEST_PADDING = 4096 };

/* A string that one side has where the other has not. A linker orders strings by their hash, so
 * its counterpart may turn up anywhere in the section. */
typedef struct {
    const char *text; /* NULL once it is paired */
    uint64_t address;
    /* On the first side: the stretch that is to lead to the counterpart's start. The next one
     * leads to its end, which code may point at too. */
    size_t stretch;
} Stray;

typedef struct {
    const ElfSection *section;
    uint64_t offset;
    LIST(Stray) strays;
} Side;

typedef struct {
    Alignment *alignment;
    Side a;
    Side b;
    uint64_t run; /* equal bytes just before both offsets */
} Walk;

static size_t add_stretch(Alignment *alignment, Stretch stretch)
{
    const size_t count = alignment->stretches.count;
    if (count > 0 && alignment->stretches.items[count - 1].from == stretch.from)
        alignment->stretches.count--;
    LIST_ADD(alignment->arena, &alignment->stretches, stretch);
    return alignment->stretches.count - 1;
}

static bool has_addresses(const ElfSection *section)
{
    return section->address != 0 && section->size > 0 && !(section->flags & SHF_TLS);
}

void alignment_add_move(Alignment *alignment, const ElfSection *a, uint64_t a_offset, uint64_t to)
{
    if (!has_addresses(a))
        return;
    add_stretch(alignment, (Stretch){a->address + a_offset, to});
    alignment->end = MAX(alignment->end, a->address + a->size);
}

bool alignment_add_texts(Alignment *alignment, TextPair texts)
{
    Arena *const arena = alignment->arena;
    TextPair paths;
    if (string_equal(texts.a, texts.b))
        return true;
    if (!texts.a || !texts.b)
        return false;
    if (string_equal(without_cuid(arena, texts.a), without_cuid(arena, texts.b))) {
        alignment->cuid_differs = true;
        return true;
    }
    if (!differ_in_path(arena, texts, &paths))
        return false;
    LIST_ADD(arena, &alignment->paths, paths);
    return true;
}

static Bytes rest_of(const Side *side)
{
    const Bytes bytes = side->section->bytes;
    return (Bytes){bytes.data + side->offset, bytes.size - side->offset};
}

static uint64_t address_of(const Side *side)
{
    return side->section->address + side->offset;
}

static bool is_text(uint8_t byte)
{
    return (byte >= ' ' && byte != 0x7f) || byte == '\n' || byte == '\t';
}

/* The string that starts `back` bytes ago, if it has a path or a cuid in it. */
static const char *incidental_string(Arena *arena, const Side *side, uint64_t back)
{
    const Bytes rest = {rest_of(side).data - back, rest_of(side).size + back};
    uint64_t length = 0;
    while (length < MIN(rest.size, (uint64_t)LONGEST_STRING) && is_text(rest.data[length]))
        length++;
    const char *const text = (const char *)rest.data;
    const bool ends = length < rest.size && rest.data[length] == '\0';
    return ends && (mentions_path(text) || without_cuid(arena, text) != text) ? text : NULL;
}

static void set_aside(Walk *walk, Side *side, const char *text)
{
    Stray stray = {text, address_of(side), SIZE_MAX};
    if (side == &walk->a && has_addresses(side->section)) {
        stray.stretch = add_stretch(walk->alignment, (Stretch){stray.address});
        add_stretch(walk->alignment, (Stretch){stray.address + strlen(text)});
    }
    LIST_ADD(walk->alignment->arena, &side->strays, stray);
    side->offset += strlen(text) + 1;
}

/* How far back the text at the offsets starts. The last byte of a number before it may look like
 * text too, as 0x40 does in 2.5, so a path starts at its slash unless a name leads up to that. */
static uint64_t text_before(const Walk *walk)
{
    const uint8_t *const here = rest_of(&walk->a).data;
    uint64_t back = 0;
    while (back < MIN(walk->run, (uint64_t)LONGEST_STRING) && is_text(*(here - back - 1)))
        back++;
    const uint8_t *const start = here - back;
    return back > 1 && start[1] == '/' && !isalnum(start[0]) && start[0] != '.' ? back - 1 : back;
}

static bool pass_strings(Walk *walk)
{
    const uint64_t back = text_before(walk);
    const char *const a = incidental_string(walk->alignment->arena, &walk->a, back);
    const char *const b = incidental_string(walk->alignment->arena, &walk->b, back);
    if (!a && !b)
        return false;
    walk->a.offset -= back;
    walk->b.offset -= back;
    if (a)
        set_aside(walk, &walk->a, a);
    if (b)
        set_aside(walk, &walk->b, b);
    alignment_add_move(walk->alignment, walk->a.section, walk->a.offset, address_of(&walk->b));
    return true;
}

static uint64_t leading_zeros(Bytes bytes)
{
    uint64_t count = 0;
    while (count < MIN(bytes.size, (uint64_t)LONGEST_PADDING) && bytes.data[count] == 0)
        count++;
    return count;
}

/* Padding only ever rounds the distance between the sides to a higher power of two. */
static bool pass_padding(Walk *walk)
{
    const uint64_t a_zeros = leading_zeros(rest_of(&walk->a));
    const uint64_t b_zeros = leading_zeros(rest_of(&walk->b));
    const uint64_t before = walk->b.offset - walk->a.offset;
    const uint64_t after = before + b_zeros - a_zeros;
    if (before == 0 || (after != 0 && (after & -after) <= (before & -before)))
        return false;

    /* What follows the padding may itself start with zeros. */
    uint64_t back = 0;
    while (back < walk->run && *(rest_of(&walk->a).data - back - 1) == 0)
        back++;
    walk->a.offset += a_zeros;
    walk->b.offset += b_zeros;
    alignment_add_move(walk->alignment, walk->a.section, walk->a.offset - back,
                       address_of(&walk->b) - back);
    return true;
}

static size_t pair_strays(Walk *walk, bool only_equal)
{
    size_t paired = 0;
    for (size_t i = 0; i < walk->a.strays.count; i++) {
        Stray *const a = &walk->a.strays.items[i];
        for (size_t j = 0; a->text && j < walk->b.strays.count; j++) {
            Stray *const b = &walk->b.strays.items[j];
            if (!b->text || (only_equal && !string_equal(a->text, b->text)))
                continue;
            if (!alignment_add_texts(walk->alignment, (TextPair){a->text, b->text}))
                break;
            if (a->stretch != SIZE_MAX) {
                Stretch *const stretches = &walk->alignment->stretches.items[a->stretch];
                stretches[0].to = b->address;
                stretches[1].to = b->address + strlen(b->text);
            }
            a->text = b->text = NULL;
            paired++;
        }
    }
    return paired;
}

static bool is_spent(const Side *side, bool may_be_padded)
{
    for (size_t i = 0; i < side->strays.count; i++)
        if (side->strays.items[i].text)
            return false;
    return rest_of(side).size == (may_be_padded ? leading_zeros(rest_of(side)) : 0);
}

bool alignment_add_contents(Alignment *alignment, const ElfSection *a, const ElfSection *b)
{
    const bool is_data = !(a->flags & SHF_EXECINSTR);
    Walk walk = {alignment, {a}, {b}};
    while (alignment->spots.count < MOST_SPOTS &&
           walk.a.strays.count + walk.b.strays.count < MOST_STRINGS) {
        walk.run = common_prefix(rest_of(&walk.a), rest_of(&walk.b));
        walk.a.offset += walk.run;
        walk.b.offset += walk.run;
        if (is_data && pass_strings(&walk))
            continue;
        if (rest_of(&walk.a).size == 0 || rest_of(&walk.b).size == 0)
            break;
        if (!is_data || !pass_padding(&walk))
            LIST_ADD(alignment->arena, &alignment->spots,
                     (Spot){a, b, walk.a.offset++, walk.b.offset++});
    }
    pair_strays(&walk, true);
    const bool edited = pair_strays(&walk, false) > 0;
    /* Strings that changed places with none of them changed were swapped in the source. */
    if (!edited && walk.a.strays.count > 0)
        return false;
    return is_spent(&walk.a, edited) && is_spent(&walk.b, edited);
}

static uint64_t moved(const Alignment *alignment, uint64_t address)
{
    size_t low = 0;
    for (size_t high = alignment->stretches.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (alignment->stretches.items[middle].from <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0 || address > alignment->end)
        return address;
    const Stretch stretch = alignment->stretches.items[low - 1];
    return address - stretch.from + stretch.to;
}

/* An address may also stand for the end of what comes before it. */
static bool leads_to(const Alignment *alignment, uint64_t a, uint64_t b)
{
    return a <= alignment->end && (moved(alignment, a) == b || moved(alignment, a - 1) + 1 == b);
}

bool alignment_agrees(const Alignment *alignment, uint64_t a, uint64_t b)
{
    return a == b || leads_to(alignment, a, b);
}

/* A 32-bit field that starts at the spot: an address, or a distance from about here. */
static bool is_reference(const Alignment *alignment, Spot spot)
{
    /* Where such distances start, from the field: on the GPU, in tables, and on x86-64 with no,
     * a one-byte or a four-byte operand after it. */
    static const int64_t origins[] = {-4, 0, 4, 5, 8};
    Cursor a_field = {spot.a->bytes, spot.a_offset};
    Cursor b_field = {spot.b->bytes, spot.b_offset};
    const uint32_t a = cursor_u32(&a_field);
    const uint32_t b = cursor_u32(&b_field);
    if (a_field.overrun || b_field.overrun)
        return false;
    for (size_t i = 0; i < COUNT_OF(origins); i++)
        if (leads_to(alignment,
                     spot.a->address + spot.a_offset + (uint64_t)(origins[i] + (int32_t)a),
                     spot.b->address + spot.b_offset + (uint64_t)(origins[i] + (int32_t)b)))
            return true;
    return leads_to(alignment, a, b);
}

static bool is_within_reference(const Alignment *alignment, Spot spot)
{
    for (uint64_t back = 0; back < 4 && back <= MIN(spot.a_offset, spot.b_offset); back++)
        if (is_reference(alignment,
                         (Spot){spot.a, spot.b, spot.a_offset - back, spot.b_offset - back}))
            return true;
    return false;
}

static int by_origin(const void *left, const void *right)
{
    const Stretch *const a = left;
    const Stretch *const b = right;
    return (a->from > b->from) - (a->from < b->from);
}

bool alignment_settle(Alignment *alignment)
{
    if (alignment->stretches.count > 0)
        qsort(alignment->stretches.items, alignment->stretches.count, sizeof(Stretch), by_origin);
    for (size_t i = 0; i < alignment->spots.count; i++)
        if (!is_within_reference(alignment, alignment->spots.items[i]))
            return false;
    return true;
}

uint64_t common_prefix(Bytes a, Bytes b)
{
    enum { BLOCK = 1024 };
    const uint64_t most = MIN(a.size, b.size);
    uint64_t same = 0;
    while (most - same >= BLOCK && memcmp(a.data + same, b.data + same, BLOCK) == 0)
        same += BLOCK;
    while (same < most && a.data[same] == b.data[same])
        same++;
    return same;
}
