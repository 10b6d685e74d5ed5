from ..._util.arrays import Floats, Int32s

def compressed_rows(
    rows: Int32s, columns: Int32s, values: Floats, n_rows: int, unit_length: bool
) -> tuple[Floats, Int32s, Int32s]: ...
