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

static void put_pointers(Text *text, PlanPointers pointers)
{
    put_number(text, pointers.count);
    for (size_t i = 0; i < pointers.count; i++) {
        put_number(text, pointers.items[i].offset);
        put_number(text, pointers.items[i].buffer);
        put_number(text, pointers.items[i].displacement);
    }
}

static void put_buffer(Text *text, const PlanBuffer *buffer)
{
    put_number(text, buffer->size);
    put_string(text, buffer->name);
    put_string(text, buffer->file);
    put_number(text, buffer->filler);
    put_pointers(text, buffer->pointers);
    put_number(text, buffer->output);
    put_string(text, buffer->expected);
    put_number(text, buffer->parts);
    put_number(text, buffer->part_type.class);
    put_number(text, buffer->part_type.size);
    put_number(text, buffer->part_type.precision);
}

static void put_step(Text *text, const PlanStep *step)
{
    put_string(text, step->kernel);
    for (size_t i = 0; i < COUNT_OF(step->grid); i++) {
        put_number(text, step->grid[i]);
        put_number(text, step->block[i]);
    }
    put_number(text, step->shared);
    put_number(text, step->buffers.count);
    for (size_t i = 0; i < step->buffers.count; i++)
        put_buffer(text, &step->buffers.items[i]);
    put_bytes(text, step->arguments);
    put_pointers(text, step->pointers);
}

Bytes plan_encode(Arena *arena, const Plan *plan)
{
    Text text = text_new(arena);
    put_string(&text, plan->object);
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

static PlanPointers take_pointers(Arena *arena, Cursor *cursor, uint64_t room, uint64_t buffers)
{
    PlanPointers pointers = {0};
    for (uint64_t left = cursor_u64(cursor); left > 0 && !cursor->overrun; left--) {
        PlanPointer pointer = {.offset = (uint32_t)cursor_u64(cursor)};
        pointer.buffer = (uint32_t)cursor_u64(cursor);
        pointer.displacement = cursor_u64(cursor);
        cursor->overrun |= pointer.offset + sizeof(uint64_t) > room || pointer.buffer >= buffers;
        LIST_ADD(arena, &pointers, pointer);
    }
    return pointers;
}

static PlanBuffer take_buffer(Arena *arena, Cursor *cursor, uint64_t buffers)
{
    PlanBuffer buffer = {.size = cursor_u64(cursor)};
    buffer.name = take_string(arena, cursor);
    buffer.file = take_string(arena, cursor);
    buffer.filler = (uint8_t)cursor_u64(cursor);
    buffer.pointers = take_pointers(arena, cursor, buffer.size, buffers);
    buffer.output = cursor_u64(cursor) != 0;
    buffer.expected = take_string(arena, cursor);
    buffer.parts = (uint32_t)cursor_u64(cursor);
    buffer.part_type.class = (ElementClass)cursor_u64(cursor);
    buffer.part_type.size = (unsigned)cursor_u64(cursor);
    buffer.part_type.precision = (unsigned)cursor_u64(cursor);
    return buffer;
}

static PlanStep take_step(Arena *arena, Cursor *cursor)
{
    PlanStep step = {.kernel = take_string(arena, cursor)};
    for (size_t i = 0; i < COUNT_OF(step.grid); i++) {
        step.grid[i] = (uint32_t)cursor_u64(cursor);
        step.block[i] = (uint32_t)cursor_u64(cursor);
    }
    step.shared = (uint32_t)cursor_u64(cursor);
    const uint64_t buffers = cursor_u64(cursor);
    while (step.buffers.count < buffers && !cursor->overrun)
        LIST_ADD(arena, &step.buffers, take_buffer(arena, cursor, buffers));
    step.arguments = take_bytes(cursor);
    step.pointers = take_pointers(arena, cursor, step.arguments.size, buffers);
    return step;
}

bool plan_decode(Arena *arena, Bytes bytes, Plan *plan, Error *error)
{
    Cursor cursor = {.bytes = bytes};
    *plan = (Plan){.object = take_string(arena, &cursor)};
    for (uint64_t left = cursor_u64(&cursor); left > 0 && !cursor.overrun; left--)
        LIST_ADD(arena, &plan->steps, take_step(arena, &cursor));
    return !cursor.overrun || FAIL(error, STATUS_INVALID, "the plan is damaged");
}
