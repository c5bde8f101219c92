#include "softgpu/event_log.h"

#include "base/map.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOG_LIMIT = 64 * 1024 * 1024, TEXT_LIMIT = 64 * 1024, RECORD_ALIGNMENT = 8 };

/* The text follows, padded so that no count lies across two pages and is updated by halves. */
typedef struct {
    uint32_t event;
    uint32_t text_size;
    uint64_t count; /* of a tally; in any other record, the identity of the standard error */
} RecordHeader;

static uint32_t padding_after(uint32_t text_size)
{
    return -text_size % RECORD_ALIGNMENT;
}

uint64_t error_stream_identity(void)
{
    struct stat status;
    return fstat(STDERR_FILENO, &status) == 0 ? (uint64_t)status.st_dev << 40 ^ status.st_ino : 0;
}

const char *finding_kind_name(FindingKind kind)
{
    static const char *const NAMES[] = {
        [FINDING_RACE] = "race",
        [FINDING_WAIT] = "wait",
        [FINDING_UNINITIALIZED] = "uninitialized",
    };
    return NAMES[kind];
}

/* A finding's text is its fields, a line each. The first few tell it from other findings. */
enum {
    FIELD_KIND,
    FIELD_INSTRUCTIONS,
    FIELD_SOURCES = FIELD_INSTRUCTIONS + 2,
    FIELD_KERNEL = FIELD_SOURCES + 2,
    FIELD_MESSAGE,
    FIELD_COUNT,
    FIELD_SIZE_LIMIT = TEXT_LIMIT / FIELD_COUNT - 1,
};

const char *finding_text(Arena *arena, const Finding *finding)
{
    const FindingSite *sites = finding->sites;
    const char *const fields[FIELD_COUNT] = {
        [FIELD_KIND] = finding_kind_name(finding->kind),
        [FIELD_INSTRUCTIONS] = sites[0].instruction,
        [FIELD_INSTRUCTIONS + 1] = sites[1].instruction,
        [FIELD_SOURCES] = sites[0].source,
        [FIELD_SOURCES + 1] = sites[1].source,
        [FIELD_KERNEL] = finding->kernel,
        [FIELD_MESSAGE] = finding->message,
    };
    Text text = text_new(arena);
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        for (size_t at = 0; fields[i] && fields[i][at] && at < FIELD_SIZE_LIMIT; at++)
            text_add_bytes(&text, fields[i][at] == '\n' ? " " : &fields[i][at], 1);
        text_add(&text, "\n");
    }
    return text.data;
}

static bool fail_to_write(const EventWriter *writer, Error *error)
{
    return FAIL_ERRNO(error, STATUS_UNABLE, DEVICE_EVENTS_FAILURE " %s", writer->path);
}

void EventWriter_cleanup(EventWriter *writer)
{
    if (writer->process) {
        Fd_cleanup(&writer->appending);
        if (writer->mapping != MAP_FAILED)
            munmap(writer->mapping, LOG_LIMIT);
    }
    writer->process = 0;
}

static bool open_for_this_process(EventWriter *writer, Error *error)
{
    if (writer->process)
        return true;
    writer->process = getpid();
    writer->appending = open(writer->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    writer->mapping = writer->appending < 0 ? MAP_FAILED
                                            : mmap(NULL, LOG_LIMIT, PROT_READ | PROT_WRITE,
                                                   MAP_SHARED, writer->appending, 0);
    return writer->mapping != MAP_FAILED || fail_to_write(writer, error);
}

/* One write, so that the records of several processes never mingle. */
static bool append(EventWriter *writer, RecordHeader header, const char *text, off_t *start,
                   Error *error)
{
    AUTO(Arena) arena = {0};
    header.text_size = (uint32_t)strnlen(text, TEXT_LIMIT);
    size_t size = sizeof header + header.text_size + padding_after(header.text_size);
    char *record = ARENA_NEW(&arena, char, size);
    memcpy(record, &header, sizeof header);
    memcpy(record + sizeof header, text, header.text_size);

    errno = ENOSPC; /* what a short write means */
    if (write(writer->appending, record, size) != (ssize_t)size)
        return fail_to_write(writer, error);
    *start = lseek(writer->appending, 0, SEEK_CUR) - (off_t)size;
    return true;
}

bool event_writer_add(EventWriter *writer, DeviceEvent event, const char *text, Error *error)
{
    off_t start = 0;
    RecordHeader header = {event, .count = error_stream_identity()};
    return !writer->path ||
           (open_for_this_process(writer, error) && append(writer, header, text, &start, error));
}

bool event_writer_count(EventWriter *writer, EventTally *tally, DeviceEvent event, const char *text,
                        int64_t change, Error *error)
{
    if (!writer->path)
        return true;
    if (!open_for_this_process(writer, error))
        return false;
    if (tally->process != writer->process) {
        /* What a parent counted is not its child's to take back. */
        if (change <= 0)
            return true;
        *tally = (EventTally){.process = writer->process, .count = change};
        RecordHeader header = {event, .count = (uint64_t)change};
        return append(writer, header, text, &tally->offset, error);
    }
    tally->count += change;
    size_t place = (size_t)tally->offset + offsetof(RecordHeader, count);
    if (place < LOG_LIMIT)
        memcpy(writer->mapping + place, &tally->count, sizeof tally->count);
    return true;
}

typedef struct {
    Arena *arena;
    EventLog *events;
    Map loaded;
    Map watched;
    Map unfinished;
    Map refused;
    Map complaints;
    Map kernels;  /* to a size_t, the index in events->kernels */
    Map findings; /* likewise; SIZE_MAX for one that is omitted */
    size_t listed[FINDING_KIND_COUNT];
    Map waves;
} Reading;

static void add_once(Arena *arena, Map *seen, Strings *list, const char *text)
{
    if (map_add(arena, seen, text, NULL))
        LIST_ADD(arena, list, text);
}

static bool add_count(uint64_t *sum, uint64_t count)
{
    if (count > INT64_MAX - *sum)
        return false;
    *sum += count;
    return true;
}

static bool add_dispatches(Reading *reading, const char *kernel, uint64_t count)
{
    EventLog *events = reading->events;
    size_t *index = map_get(&reading->kernels, kernel);
    if (!index) {
        index = ARENA_NEW(reading->arena, size_t, 1);
        *index = events->kernels.count;
        map_add(reading->arena, &reading->kernels, kernel, index);
        LIST_ADD(reading->arena, &events->kernels, (KernelDispatches){kernel, 0});
    }
    events->kernels.items[*index].count += count;
    return add_count(&events->dispatches, count);
}

static bool parse_finding(Arena *arena, const char *text, Finding *finding, const char **key)
{
    const char *fields[FIELD_COUNT];
    const char *at = text;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        size_t length = strcspn(at, "\n");
        if (!at[length])
            return false;
        if (i == FIELD_MESSAGE)
            *key = arena_copy(arena, text, (size_t)(at - text));
        fields[i] = length > 0 ? arena_copy(arena, at, length) : NULL;
        at += length + 1;
    }
    *finding = (Finding){.kernel = fields[FIELD_KERNEL], .message = fields[FIELD_MESSAGE]};
    for (size_t i = 0; i < COUNT_OF(finding->sites); i++)
        finding->sites[i] =
            (FindingSite){fields[FIELD_INSTRUCTIONS + i], fields[FIELD_SOURCES + i]};
    while (finding->kind < FINDING_KIND_COUNT &&
           !string_equal(fields[FIELD_KIND], finding_kind_name(finding->kind)))
        finding->kind++;
    return finding->kind < FINDING_KIND_COUNT && finding->message &&
           finding->sites[0].instruction && finding->sites[1].instruction;
}

/* Several processes, or several loads of one object, may each have logged it. */
static bool add_finding(Reading *reading, const char *text, uint64_t count)
{
    Findings *findings = &reading->events->findings;
    Finding finding;
    const char *key = NULL;
    if (!parse_finding(reading->arena, text, &finding, &key))
        return false;
    size_t *index = map_get(&reading->findings, key);
    if (!index) {
        bool fits = reading->listed[finding.kind]++ < FINDING_LIMIT;
        index = ARENA_NEW(reading->arena, size_t, 1);
        *index = fits ? findings->listed.count : SIZE_MAX;
        map_add(reading->arena, &reading->findings, key, index);
        if (!fits)
            return add_count(&findings->omitted, 1);
        LIST_ADD(reading->arena, &findings->listed, finding);
    }
    return *index == SIZE_MAX || add_count(&findings->listed.items[*index].count, count);
}

static void add_waves(Reading *reading, const char *text)
{
    Strings lines = strings_split(reading->arena, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        add_once(reading->arena, &reading->waves, &reading->events->waves, lines.items[i]);
}

static bool keep_first(const char **message, const char *text)
{
    if (!*message)
        *message = text;
    return true;
}

static bool add_complaint(Reading *reading, const char **first, Complaint complaint)
{
    if (map_add(reading->arena, &reading->complaints, complaint.text, NULL))
        LIST_ADD(reading->arena, &reading->events->complaints, complaint);
    return keep_first(first, complaint.text);
}

/* False if no device wrote it. */
static bool take_record(Reading *reading, RecordHeader header, const char *text)
{
    EventLog *events = reading->events;
    Complaint complaint = {text, header.count};
    switch (header.event) {
    case EVENT_OPENED:
        events->opened = true;
        return true;
    case EVENT_LOADED:
        add_once(reading->arena, &reading->loaded, &events->loaded, text);
        return true;
    case EVENT_WATCHED:
        add_once(reading->arena, &reading->watched, &events->watched, text);
        return true;
    case EVENT_DISPATCHED:
        return add_dispatches(reading, text, header.count);
    case EVENT_FAULT:
        return add_complaint(reading, &events->fault, complaint);
    case EVENT_TRAP:
        return add_complaint(reading, &events->trap, complaint);
    case EVENT_UNSUPPORTED:
        return add_complaint(reading, &events->unsupported, complaint);
    case EVENT_WRONG_TARGET:
        return add_complaint(reading, &events->wrong_target, complaint);
    case EVENT_EXHAUSTED:
        return add_complaint(reading, &events->exhausted, complaint);
    case EVENT_UNFINISHED:
        if (header.count > 0)
            add_once(reading->arena, &reading->unfinished, &events->unfinished, text);
        return true;
    case EVENT_REFUSED:
        add_once(reading->arena, &reading->refused, &events->refused, text);
        return true;
    case EVENT_NO_MEMORY:
        return keep_first(&events->no_memory, text);
    case EVENT_HIDDEN:
        return keep_first(&events->hidden, text);
    case EVENT_FINDING:
        return header.count == 0 || add_finding(reading, text, header.count);
    case EVENT_OMITTED:
        return add_count(&events->findings.omitted, header.count);
    case EVENT_WAVES:
        if (header.count > 0)
            add_waves(reading, text);
        return true;
    default:
        return false;
    }
}

bool event_log_read(Arena *arena, const char *path, EventLog *events, Error *error)
{
    *events = (EventLog){0};
    struct stat status;
    if (lstat(path, &status) != 0 && errno == ENOENT)
        return true;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL(error, STATUS_INVALID, "the CPU device's report is not a regular file");

    AUTO(Mapping) file = {0};
    if (!file_map(path, &file, error))
        return FAIL_WITHIN(error, "the CPU device's report");
    if (file.bytes.size > LOG_LIMIT)
        return FAIL(error, STATUS_INVALID, "the CPU device's report is larger than 64 MB");
    Cursor cursor = {file.bytes};
    Reading reading = {.arena = arena, .events = events};
    for (;;) {
        RecordHeader header = {.event = cursor_u32(&cursor)};
        header.text_size = cursor_u32(&cursor);
        header.count = cursor_u64(&cursor);
        if (header.text_size > TEXT_LIMIT)
            break;
        Bytes text = cursor_bytes(&cursor, header.text_size + padding_after(header.text_size));
        if (cursor.overrun)
            return true;
        if (!take_record(&reading, header, arena_copy(arena, text.data, header.text_size)))
            break;
    }
    return FAIL(error, STATUS_INVALID,
                "the CPU device's report is damaged; the program wrote to it");
}
