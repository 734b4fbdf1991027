"""Every stated limit. Past one, an input is refused with its name."""

KB = 1024
MB = 1024 * KB

RULE_BYTES = 256 * KB
PROPOSAL_BYTES = 2 * MB
PROPOSAL_CHANGES = 1000
PROPOSAL_LINES = 250_000
# Paragraphs, headings, list items and the like. Each takes over a kilobyte of memory to read.
PROPOSAL_BLOCKS = 60_000
# Each change reads its whole rule again.
REWRITTEN_BYTES = 16 * MB
FRONT_MATTER_BYTES = 32 * KB
HEADING_LENGTH = 500
COMMENT_LENGTH = 1_000_000
COMMENT_COMMANDS = 20
COMMAND_LENGTH = 8000
# How much of a command is logged when it is turned down unread.
REFUSED_LENGTH = 200
SEAT_IDENTITIES = 20
SEAT_ASKERS = 10
STATE_BYTES = 20 * MB
VALUE_DEPTH = 20
INTEGER_DIGITS = 1000
LARGEST_INTEGER = 10**INTEGER_DIGITS - 1
MESSAGE_LENGTH = 10_000
REASON_LENGTH = 1000
POLLS = 100
POLL_OPTIONS = 100
OPTION_LENGTH = 200
QUESTION_LENGTH = 1000
# How many decided proposals rule code can ask about.
OUTCOMES = 200
# For how many names of state the game remembers which rules wrote to them.
KEPT_NAMES = 1000
TIMERS = 5000
TIMERS_AT_ONE_MOMENT = 1000
# How many faults of one rule stay in view.
FAILURES = 10
# What `print` keeps from one move.
PRINTED_LINES = 200
PRINTED_LENGTH = 1000

# GitHub warns of a file past this size, and refuses a history with one of twice as much.
FILE_BYTES = 50 * 1000 * 1000
# These keep each file below that. A record may pass its limit by the proposals that it closes.
RECORD_BYTES = 32 * MB
OPEN_BYTES = 12 * MB
# What anyone may have open, however much the others have.
OWN_OPEN_BYTES = 32 * KB
TASK_BYTES = 4 * MB
POLL_BYTES = 4 * MB
ROSTER_BYTES = 8 * MB

# What one rule's timers and deadlines may use in a day, and how many times that all may.
DAY_FIRINGS = 10_000
DAY_STEPS = 200_000_000
DAY_SHARES = 2
DAY_SECONDS = 30
# Putting off a deadline counts as this many firings.
POSTPONEMENT = 20

TRIAL_STEPS = 20_000_000
# One example may use this fraction of a trial run's budget.
EXAMPLE_SHARES = 3
RUN_TRIAL_STEPS = 200_000_000
RUN_TRIAL_SECONDS = 60

HOOK_STEPS = 2_000_000
INPUT_STEPS = 40_000_000
NESTING = 16
HOOK_CPU_SECONDS = 4
# For reading a pull request, working out a proposal's changes, and a trial run.
WORK_CPU_SECONDS = {"read": 4, "plan": 20, "trial": 6, "preview": 20}
SANDBOX_BYTES = 768 * MB


def size_text(size: int) -> str:
    return f"{size // MB} MB" if size >= MB else f"{size // KB} KB"
