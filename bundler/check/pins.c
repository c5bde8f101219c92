#include "check/pins.h"

static bool reject_change(const Fixture *fixture, const char *when, Verdict *verdict)
{
    return REJECT(verdict, REASON_MISSING_INPUT,
                  "%s (%s) was changed %s; let no other build write to this tree meanwhile, and "
                  "run the command again",
                  fixture->name, fixture->path, when);
}

static bool has_recorded_bytes(Execution *execution, Memo memo, const Fixture *fixture)
{
    const Digest *const recorded = map_get(&execution->options->recorded, fixture->name);
    Content content;
    Error ignored = {0};
    return recorded &&
           memo_digest(memo, execution_file(execution, fixture->path), &content, &ignored) &&
           digest_equal(content.digest, *recorded);
}

bool pins_take(Execution *execution, Memo memo, Pins *pins, Verdict *verdict)
{
    const Fixtures fixtures = fixtures_at_run_time(&execution->arena, execution->check->needs);
    for (size_t i = 0; i < fixtures.count; i++) {
        Pin pin = {.fixture = fixtures.items[i]};
        if (stat(execution_file(execution, pin.fixture->path), &pin.status) != 0 ||
            !has_recorded_bytes(execution, memo, pin.fixture))
            return reject_change(pin.fixture, "since its digest was recorded", verdict);
        LIST_ADD(&execution->arena, pins, pin);
    }
    return true;
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* Another build may put the same bytes there, as a new file. One that was written in place had
 * other bytes for a while, whatever it has now. */
static bool pin_holds(Execution *execution, Memo memo, const Pin *pin)
{
    const struct stat *const then = &pin->status;
    struct stat now;
    if (stat(execution_file(execution, pin->fixture->path), &now) != 0)
        return false;
    const bool same_file = now.st_dev == then->st_dev && now.st_ino == then->st_ino;
    if (same_file && !same_time(now.st_mtim, then->st_mtim))
        return false;
    return (same_file && same_time(now.st_ctim, then->st_ctim)) ||
           has_recorded_bytes(execution, memo, pin->fixture);
}

bool pins_hold(Execution *execution, Memo memo, Pins pins, Verdict *verdict)
{
    for (size_t i = 0; i < pins.count; i++)
        if (!pin_holds(execution, memo, &pins.items[i]))
            return reject_change(pins.items[i].fixture, "while the check ran", verdict);
    return true;
}
