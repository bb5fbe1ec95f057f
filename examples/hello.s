; Prints a greeting.
;
;   cyto run examples/hello.s

        MOVI      R1, text
        MOVI      R2, end
next:   RNA_TRANS R3, R1        ; reads the program's own bytes
        PUTC      R3
        CINC      R1
        CMP       R1, R2
        JNE       next
        HALT

text:   STRING    "Hello, world!"
        DATA      10
end:
