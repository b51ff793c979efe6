"""How large an input may be. Each limit lies above real use; docs/formats.md lists them."""

from eatm.errors import EatmError

MAX_DOCUMENT_CHARACTERS = 2_000_000
# A line holds a document with its escapes, its sentences and its other columns.
MAX_LINE_CHARACTERS = 50_000_000
MAX_JSON_FILE_CHARACTERS = 500_000_000
MAX_NESTING = 100
# Prose packs about threefold, and a spreadsheet's XML some twentyfold.
MAX_EXPANSION = 200
ALWAYS_UNPACKED_BYTES = 50_000_000


def require_document_size(where: str, characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise EatmError(
            f"{where}: the text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters a document. "
            "Split it into several documents."
        )


def require_modest_expansion(name: str, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > max(ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * packed_bytes):
        raise EatmError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, which is the limit. "
            "If it is real text, give it as uncompressed JSON Lines or CSV."
        )


def nested_too_deeply(where: str) -> EatmError:
    return EatmError(f"{where}: values are nested over the limit of {MAX_NESTING} levels. Flatten them.")
