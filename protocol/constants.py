"""The numbers that both ends of the wire rely on."""

PROTOCOL = 1

FRAME_BYTES = 1 << 20
NESTING = 16  # lists and maps inside one another, the message included
MOVES = 20_000  # in one list
CONTAINERS = 50_000  # lists and maps in one frame: a byte of wire can cost 64 of memory
LIST_ITEMS, MAP_ITEMS = 100_000, 10_000  # in one of them, which is unpacked with no pause

INFO_BYTES = 1_024
LOG_BYTES = 8_192
DETAIL_CHARACTERS = 500
LONGEST_TIME_MS = 30 * 24 * 3_600_000
LADDER_ENTRANTS = 500
LADDER_MATCHES = 100_000
PAGE_PAIRINGS = 2_000  # in one `ladder` event, which is all of them for up to 63 entrants
PART_BYTES = 128 << 10  # of an upload or a download, in one message
UPLOAD_MIB, UPLOAD_FILES = 64, 2_000
WHOLE_BUNDLE = "."  # names a submitted bot, whose file a worker is to find among those that were handed in
WORKER_SLOTS = 256
LATEST_MS = 32_503_680_000_000  # the year 3000, for a deadline

# Each end pings the other, and gives a link up when a ping goes unanswered for this long.
PING_INTERVAL_S = 5.0
PING_TIMEOUT_S = 20.0
