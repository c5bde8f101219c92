# Writes a filter's weights as a header: awk -v header=FILE -f taps.awk taps.txt
!/^#/ {
    for (i = 1; i <= NF; i++)
        sum += weights[++count] = $i
}

END {
    printf "#pragma once\n#define TAPS {" >header
    for (i = 1; i <= count; i++)
        printf "%s%.9ef", (i > 1 ? ", " : ""), weights[i] / sum >header
    print "}" >header
}
