"""Working through a tall matrix in pieces, so that temporaries stay small and in the cache."""

ELEMENTS = 2**15


def row_blocks(shape: tuple[int, ...], least: int = 1) -> list[slice]:
    """Cut a matrix into blocks of rows. `least` rows keep a matrix product efficient."""
    rows, columns = shape
    height = max(ELEMENTS // max(columns, 1), least)
    return [slice(start, start + height) for start in range(0, rows, height)]
