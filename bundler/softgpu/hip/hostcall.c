#include "softgpu/hip/hostcall.h"

#include "softgpu/device_printf.h"
#include "softgpu/hip/call.h"
#include "softgpu/hip/runtime.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

/* A wave holds one packet at most, and this many waves can be resident. */
enum { PACKET_COUNT = 16384, SLOT_WORDS = 8 };
enum { SERVICE_PRINTF = 2, SERVICE_MEMORY = 3 };
enum { MESSAGE_SIZE_LIMIT = 64 * 1024 * 1024 };

/* The first word of each piece of a message. */
enum { PIECE_BEGINS = 1, PIECE_ENDS = 2, PIECE_LENGTH_SHIFT = 5, PIECE_ID_SHIFT = 8 };

typedef struct {
    uint64_t next; /* the low bits are an index; the others a tag, so that 0 can end a stack */
    uint64_t active_lanes;
    uint32_t service;
    _Atomic uint32_t control; /* bit 0: the wave is waiting */
} PacketHeader;

/* An HSA signal. With a mailbox, ringing it also sends an interrupt. */
typedef struct {
    int64_t kind;
    int64_t value;
    uint64_t mailbox;
    uint32_t event_id;
    uint32_t unused[9];
} Signal;

typedef struct HostcallBuffer {
    uint64_t headers_address;
    uint64_t payloads_address;
    uint64_t doorbell_address;
    uint64_t free_stack;
    _Atomic uint64_t ready_stack;
    uint64_t index_mask;

    _Alignas(64) Signal doorbell;
    uint64_t mailbox;
    PacketHeader headers[PACKET_COUNT];
    uint64_t payloads[PACKET_COUNT][WAVE_SIZE_LIMIT][SLOT_WORDS];
} HostcallBuffer;

void hostcall_open(Hostcall *hostcall)
{
    HostcallBuffer *buffer = pages_map(sizeof *buffer);
    if (!buffer)
        runtime_give_up("the CPU device has no memory for a kernel's printf");
    buffer->headers_address = address_of(buffer->headers);
    buffer->payloads_address = address_of(buffer->payloads);
    buffer->doorbell_address = address_of(&buffer->doorbell);
    buffer->index_mask = PACKET_COUNT - 1;
    buffer->doorbell = (Signal){.kind = 1, .mailbox = address_of(&buffer->mailbox), .event_id = 1};
    for (size_t i = 0; i < PACKET_COUNT; i++) {
        buffer->headers[i].next = buffer->free_stack;
        buffer->free_stack = PACKET_COUNT + i;
    }
    hostcall->buffer = buffer;
    hostcall->heap = heap_new_tables();
}

Allocation hostcall_buffer(const Hostcall *hostcall)
{
    return (Allocation){address_of(hostcall->buffer), hostcall->buffer ? sizeof(HostcallBuffer) : 0,
                        ALLOCATION_RUNTIME, .label = "the hostcall buffer"};
}

void hostcall_begin_dispatch(Hostcall *hostcall)
{
    hostcall->last_error_output[0] = '\0';
}

static size_t open_message(Hostcall *hostcall)
{
    if (hostcall->spare_ids.count == 0) {
        LIST_ADD(&hostcall->arena, &hostcall->spare_ids, hostcall->messages.count);
        LIST_ADD(&hostcall->arena, &hostcall->messages,
                 (HostcallMessage){text_new(&hostcall->arena)});
    }
    size_t id = hostcall->spare_ids.items[--hostcall->spare_ids.count];
    hostcall->messages.items[id].bytes.length = 0;
    hostcall->messages.items[id].open = true;
    return id;
}

/* The first word chooses the stream. Returns what printf does. */
static uint64_t print(Hostcall *hostcall, const Text *message)
{
    AUTO(Arena) arena = {0};
    Cursor cursor = {.bytes = {(const uint8_t *)message->data, message->length}};
    bool to_errors = cursor_u64(&cursor) & 1;
    Text output = text_new(&arena);
    device_printf(&output, cursor_bytes(&cursor, cursor.bytes.size - cursor.offset));

    FILE *stream = to_errors ? stderr : stdout;
    fwrite(output.data, 1, output.length, stream);
    fflush(stream);
    if (to_errors)
        snprintf(hostcall->last_error_output, sizeof hostcall->last_error_output, "%s",
                 output.data);
    return output.length;
}

static void serve_printf(Hostcall *hostcall, uint64_t *slot)
{
    uint64_t piece = slot[0];
    uint64_t id = piece & PIECE_BEGINS ? open_message(hostcall) : piece >> PIECE_ID_SHIFT;
    HostcallMessage *message = id < hostcall->messages.count ? &hostcall->messages.items[id] : NULL;
    if (!message || !message->open || message->bytes.length > MESSAGE_SIZE_LIMIT)
        runtime_abort(EVENT_TRAP, "a kernel sent the host a malformed printf", "");
    size_t words = (piece >> PIECE_LENGTH_SHIFT) % SLOT_WORDS;
    text_add_bytes(&message->bytes, slot + 1, words * sizeof *slot);
    slot[0] = id << PIECE_ID_SHIFT;
    if (piece & PIECE_ENDS) {
        slot[0] = print(hostcall, &message->bytes);
        message->open = false;
        LIST_ADD(&hostcall->arena, &hostcall->spare_ids, id);
    }
}

static void serve_lane(Hostcall *hostcall, uint32_t service, uint64_t *slot)
{
    if (service == SERVICE_PRINTF)
        serve_printf(hostcall, slot);
    else if (service == SERVICE_MEMORY && slot[0])
        heap_give_back(slot[0]);
    else if (service == SERVICE_MEMORY)
        slot[0] = heap_take(slot[1]);
    else
        runtime_stop("the CPU device does not offer hostcall service %" PRIu32
                     ", only printf and malloc",
                     service);
}

bool hostcall_serve(void *context)
{
    Hostcall *hostcall = context;
    HostcallBuffer *buffer = hostcall->buffer;
    uint64_t next = atomic_exchange(&buffer->ready_stack, 0);
    for (size_t served = 0; next && served < PACKET_COUNT; served++) {
        size_t index = next % PACKET_COUNT;
        PacketHeader *header = &buffer->headers[index];
        next = header->next;
        for (size_t lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
            if (header->active_lanes >> lane & 1)
                serve_lane(hostcall, header->service, buffer->payloads[index][lane]);
        atomic_fetch_and(&header->control, ~UINT32_C(1));
    }
    return true;
}
