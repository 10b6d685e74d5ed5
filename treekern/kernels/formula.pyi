from enum import IntEnum

class Recursion(IntEnum):
    COUNT = 0
    INFORMATION = 1
    PRINTED = 2
    PARTIAL = 3
