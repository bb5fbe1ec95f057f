        MOVI R0, 42
