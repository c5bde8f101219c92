#include "check/plan.h"

#include "base/text.h"

#include <endian.h>
#include <string.h>

static void put_number(Text *text, uint64_t number)
{
    const uint64_t stored = htole64(number);
    text_add_bytes(text, &stored, sizeof stored);
}

static void put_bytes(Text *text, Bytes bytes)
{
    put_number(text, bytes.size);
    if (bytes.size > 0)
        text_add_bytes(text, bytes.data, bytes.size);
}

static void put_string(Text *text, const char *string)
{
    put_bytes(text, bytes_of_string(string ? string : ""));
}

static void put_step(Text *text, const PlanStep *step)
{
    put_string(text, step->kernel);
    for (size_t i = 0; i < COUNT_OF(step->grid); i++) {
        put_number(text, step->grid[i]);
        put_number(text, step->block[i]);
    }
    put_number(text, step->shared);
    put_bytes(text, step->arguments);
    put_number(text, step->pointers.count);
    for (size_t i = 0; i < step->pointers.count; i++) {
        put_number(text, step->pointers.items[i].offset);
        put_number(text, step->pointers.items[i].buffer);
    }
}

Bytes plan_encode(Arena *arena, const Plan *plan)
{
    Text text = text_new(arena);
    put_string(&text, plan->object);
    put_number(&text, plan->buffers.count);
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const PlanBuffer *const buffer = &plan->buffers.items[i];
        put_number(&text, buffer->size);
        put_string(&text, buffer->file);
        put_number(&text, buffer->filler);
        put_number(&text, buffer->output);
        put_string(&text, buffer->expected);
    }
    put_number(&text, plan->steps.count);
    for (size_t i = 0; i < plan->steps.count; i++)
        put_step(&text, &plan->steps.items[i]);
    return (Bytes){(const uint8_t *)text.data, text.length};
}

static Bytes take_bytes(Cursor *cursor)
{
    return cursor_bytes(cursor, cursor_u64(cursor));
}

static const char *take_string(Arena *arena, Cursor *cursor)
{
    const Bytes bytes = take_bytes(cursor);
    return bytes.size > 0 ? arena_copy(arena, bytes.data, bytes.size) : NULL;
}

static PlanStep take_step(Arena *arena, Cursor *cursor, size_t buffer_count)
{
    PlanStep step = {.kernel = take_string(arena, cursor)};
    for (size_t i = 0; i < COUNT_OF(step.grid); i++) {
        step.grid[i] = (uint32_t)cursor_u64(cursor);
        step.block[i] = (uint32_t)cursor_u64(cursor);
    }
    step.shared = (uint32_t)cursor_u64(cursor);
    step.arguments = take_bytes(cursor);
    for (uint64_t left = cursor_u64(cursor); left > 0 && !cursor->overrun; left--) {
        PlanPointer pointer = {.offset = (uint32_t)cursor_u64(cursor)};
        pointer.buffer = (uint32_t)cursor_u64(cursor);
        cursor->overrun |= pointer.offset + sizeof(uint64_t) > step.arguments.size ||
                           pointer.buffer >= buffer_count;
        LIST_ADD(arena, &step.pointers, pointer);
    }
    return step;
}

bool plan_decode(Arena *arena, Bytes bytes, Plan *plan, Error *error)
{
    Cursor cursor = {.bytes = bytes};
    *plan = (Plan){.object = take_string(arena, &cursor)};
    for (uint64_t left = cursor_u64(&cursor); left > 0 && !cursor.overrun; left--) {
        PlanBuffer buffer = {.size = cursor_u64(&cursor)};
        buffer.file = take_string(arena, &cursor);
        buffer.filler = (uint8_t)cursor_u64(&cursor);
        buffer.output = cursor_u64(&cursor) != 0;
        buffer.expected = take_string(arena, &cursor);
        LIST_ADD(arena, &plan->buffers, buffer);
    }
    for (uint64_t left = cursor_u64(&cursor); left > 0 && !cursor.overrun; left--)
        LIST_ADD(arena, &plan->steps, take_step(arena, &cursor, plan->buffers.count));
    return !cursor.overrun || FAIL(error, STATUS_INVALID, "the plan is damaged");
}
