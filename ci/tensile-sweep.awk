# Reads "OBJECT KERNEL" and prints the checks of ci/tensile-sweep. Kernels that take the same sizes
# share their checks, and so one load of the object, unless `alone` is set. The file `members` gets
# "CHECK<tab>SIZE OBJECT KERNEL" for each.

# The value of a parameter in the kernel's name, or "".
function value(parameter,    found) {
    if (!match(kernel, "_" parameter "[0-9][0-9x]*(_[0-9]+)*_"))
        return ""
    found = substr(kernel, RSTART, RLENGTH - 1)
    sub("_" parameter, "", found)
    return found
}

function pattern_of(    pattern, rest) {
    if (alone || !match(kernel, /^Cijk_.*_MT[0-9x]+_/) || kernel ~ /_AS(E|M|GT|LT)[0-9]|_GB_.*_BL0_/)
        return kernel
    pattern = substr(kernel, 1, RLENGTH)
    for (rest = substr(kernel, RLENGTH); match(rest, /_(AF[01]EM|AFEM[0-9]+_AFEM|ASEM)[0-9]+_/);) {
        pattern = pattern "*" substr(rest, RSTART + 1, RLENGTH - 2) "[!0-9]"
        rest = substr(rest, RSTART + RLENGTH - 1)
    }
    if (value("GSU") != "")
        pattern = pattern "*_GSU" (value("GSU") == 1 ? "1_" : value("GSU") ~ /^1/ ? "1[0-9]" : "[2-9]")
    return pattern "*"
}

# Each part of such an assertion is the digit of a size, and then its bound.
function obey(parameter, change,    parts, i, at, bound) {
    for (i = split(value(parameter), parts, "_"); i > 0; i--) {
        at = substr(parts[i], 1, 1)
        bound = substr(parts[i], 2) + change
        if (change == 0 || (size[at] - bound) * change < 0)
            size[at] = bound
    }
}

function round_up(at, multiple) {
    if (multiple > 1)
        size[at] = int((size[at] + multiple - 1) / multiple) * multiple
}

function check(kind, m, n, batch, k,    parts, i) {
    size[0] = m; size[1] = n; size[2] = batch; size[3] = k
    obey("ASGT", 1)
    round_up(0, value("AF0EM") + value("AFEM"))
    round_up(1, value("AF1EM") + value("AFEM[0-9]+_AFEM"))
    round_up(3, value("ASEM") * (kernel ~ /_4xi8/ ? 4 : 1))
    round_up(3, kernel ~ /_GB_.*_BL0_/ ? depth : 1)
    for (i = split(value("ASM"), parts, "_"); i > 0; i--)
        round_up(substr(parts[i], 1, 1), substr(parts[i], 2) + 0)
    obey("ASLT", -1)
    obey("ASE", 0)
    printf "  %s-%s:\n    timeout: 3600\n", kind, names[key]
    printf "    gemm: {object: %s, kernel: \"%s\", count: all, transpose: %s,\n", object, pattern,
        (kernel ~ /^Cijk_Alik/ ? "T" : "N") (kernel ~ /_Bjlk/ ? "T" : "N")
    printf "           m: %d, n: %d, batch: %d, k: %d}\n", size[0], size[1], size[2], size[3]
}

# Several tiles and rounds of the main loop; more rounds where the sums are split. At the edges the
# sizes are as odd as the kernel allows, and there is a batch.
{
    object = $1
    kernel = $2
    pattern = pattern_of()
    key = object " " pattern
    if (!(key in names)) {
        names[key] = ++groups "-" object
        if (split(value("MT"), tile, "x") != 3)
            tile[1] = tile[2] = tile[3] = 16
        depth = tile[3] * (kernel ~ /_4xi8/ ? 4 : 1)
        rounds = value("GSU") + 0 > 1 || kernel ~ /_GSUAMBSK_/ ? 6 : 3
        check("whole", tile[1] * (1 + groups % 2), tile[2] * (2 - groups % 2), 1, depth * rounds)
        check("edge", tile[1] + 17 + groups % 3, tile[2] + 17 + int(groups / 3) % 3, 2,
              depth * (rounds - 2) + 1 + int(groups / 9) % 7)
    }
    printf "whole-%s\twhole %s\nedge-%s\tedge %s\n", names[key], $0, names[key], $0 >"members"
}
