"""Bounds on what is saved and kept."""

FILE_BYTES = 25_000_000
IGNORED_FILE_BYTES = 1_000_000  # for a file that git ignores, unless the call names it
IGNORED_FOLDER_ENTRIES = 500
CALL_ENTRIES = 20_000
CALL_BYTES = 200_000_000  # of content that the store does not hold yet
CALL_SECONDS = 3.0
STORE_BYTES = 1_000_000_000
STORE_CALLS = 20_000
STORE_DAYS = 14
