; Agent 0 counts R1 ticks and then tells all the others, which have waited. R0 = the count + its id.
        SELF   R2
        JZ     R2, count
        LISTEN R0, R3
        CADD   R0, R2
        HALT

count:  YIELD
        CINC   R0
        CMP    R0, R1
        JNE    count
        BROADCAST R0
        HALT
