"""Rule code that tries to stall a game."""

_EACH_MINUTE = "def on_begin():\n    set_timer('tick', now() + 60, every = 60)\n"

HOSTILE = {
    "a slow timer": _EACH_MINUTE + "def on_tick():\n    for _ in range(1900000):\n        pass",
    "a slow builtin": _EACH_MINUTE + "def on_tick():\n    max(range(3000000 + len(players())))",
    "many timers": (
        "def on_begin():\n"
        "    for n in range(4900):\n"
        "        set_timer('tick', now() + 60, n, every = 60)"
    ),
    "a deadline that runs away": "def answer_deadline(p):\n    return now() + 1",
    "a timer that fills the log": _EACH_MINUTE
    + "def on_tick():\n    shared('x').set(str(now()) * 100000)",
    "expelling": "def on_activity(p):\n    if p != 'bob':\n        expel(p)",
}
# With this too, a trial run waits for a decision that never comes.
UNDECIDED = "\ndef answer_outcome(p):\n    return wait()"
FILL = "## Once\n\n```starlark\nshared('x').set('x' * 15000000)\nshared('x').clear()\n```\n"


def enacting(code):
    return (
        f"## Enact Trouble\n\n```yaml\nprecedence: 9\n```\n\nWords.\n\n```starlark\n{code}\n```\n"
    )
