#include "check/verdict.h"

const char *reason_name(Reason reason)
{
    static const char *const names[] = {
        [REASON_HOST] = "host",
        [REASON_NO_DEVICE] = "no-device",
        [REASON_WRONG_TARGET] = "wrong-target",
        [REASON_UNSUPPORTED] = "unsupported",
        [REASON_MISSING_INPUT] = "missing-input",
        [REASON_OUTPUT] = "output",
        [REASON_EXIT] = "exit",
        [REASON_FAULT] = "fault",
        [REASON_TIMEOUT] = "timeout",
        [REASON_HAZARD] = "hazard",
        [REASON_DISPATCHES] = "dispatches",
        [REASON_LOADS] = "loads",
    };
    return names[reason];
}

bool reason_is_failure(Reason reason)
{
    return reason >= REASON_OUTPUT;
}
