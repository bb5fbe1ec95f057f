; Every agent reports its id to agent 0, which prints how many reports it got and the sum of the ids
; (modulo 2^32). An inbox has no limit, so none is lost.
;
;   cyto run examples/census.s --agents 1000000

        SELF   R1
        MOVI   R2, 0
        TELL   R2, R1           ; agent 0 reports to itself too
        JNZ    R1, done

        AGENTS R2
next:   LISTEN R3, R4           ; waits while the inbox is empty
        CINC   R0
        CADD   R1, R3
        CMP    R0, R2
        JNE    next
        DEBUG  R0
        DEBUG  R1
done:   HALT
