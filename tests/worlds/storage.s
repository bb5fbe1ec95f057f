; Each agent fills its stacks, heap, memory and genes to a random depth, does some arithmetic on
; random floats, and prints.
; Options: --memory 512 --stack 8

        RAND   R9
        MOVI   R1, 7
        AND    R9, R1
deeper: RAND   R1
        RAND   R2
        FMUL   R1, R2
        FADD   R1, R2
        FDIV   R2, R1
        FSQRT  R2, R2
        DROP   R1, 100
        PUSH   R1
        MALLOC R3, 20
        STOREF R2, R3
        MOVI   R4, deeper
        GENE_EXPR R4, R2
        JZ     R9, done
        CDEC   R9
        CALL   deeper
done:   DEBUG  R1
        PUTF   R2
        HALT
