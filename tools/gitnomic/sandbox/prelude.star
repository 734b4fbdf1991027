# The script API. Every rule sees each name here that does not start with an underscore.
# State stays on the other side of host__, because copying it in and out is slow.

def _cell(path, default):
    return struct(
        get = lambda: host__("get", path, default),
        set = lambda value: host__("set", path, value),
        start = lambda value: host__("start", path, value),
        clear = lambda: host__("clear", path),
        add = lambda amount: host__("add", path, default, amount),
        take = lambda amount: host__("take", path, default, amount),
        pay = lambda amount: host__("pay", path, default, amount),
        append = lambda item: host__("append", path, item),
        remove = lambda item: host__("remove", path, item),
        keys = lambda: host__("keys", path),
        size = lambda: host__("size", path),
        at = lambda key, default = None: _cell(path + [key], default),
    )

def shared(name, default = None):
    return _cell(["state"] + name.split("."), default)

def stat(name, default = 0):
    steps = name.split(".")

    def path(player):
        return ["players", player] + steps

    return struct(
        of = lambda player: host__("get", path(player), default),
        set = lambda player, value: host__("set", path(player), value),
        start = lambda player, value: host__("start", path(player), value),
        clear = lambda player: host__("clear", path(player)),
        add = lambda player, amount: host__("add", path(player), default, amount),
        take = lambda player, amount: host__("take", path(player), default, amount),
        pay = lambda player, amount: host__("pay", path(player), default, amount),
        append = lambda player, item: host__("append", path(player), item),
        remove = lambda player, item: host__("remove", path(player), item),
        ever = lambda player: host__("ever", player, name),
        at = lambda player: _cell(path(player), default),
    )

# Only plain data crosses to the host and back, so a struct travels as a marked dict.
def unpack__(value):
    if type(value) != "dict" or "struct__" not in value:
        return value
    if value["struct__"] == "proposal":
        value = dict(value, changes = [struct(**change) for change in value["changes"]])
    return struct(**value)

def _packed(args):
    return [_marked(arg) if type(arg) == "struct" else arg for arg in args]

def _marked(value):
    return dict({"struct__": "own"}, **{name: getattr(value, name) for name in dir(value)})

def _number(proposal):
    return proposal if type(proposal) == "int" else proposal.number

# Players

def players(idle = False):
    return host__("players", idle)

def everyone():
    return host__("everyone")

def is_player(name):
    return host__("is_player", name)

def find_player(name):
    return host__("find_player", name)

def seat(player):
    return unpack__(host__("seat", player))

def referee():
    return host__("referee")

def set_idle(player, idle = True):
    host__("set_idle", player, idle)

def expel(player, forever = False):
    host__("expel", player, forever)

def end_game(winners = [], reason = ""):
    host__("end_game", winners, reason)

# Rounds

def round_number():
    return host__("round_number")

def end_round(winners = [], reason = "", title = ""):
    host__("end_round", winners, reason, title)

def repeal_book(book):
    return host__("repeal_book", book)

def clear_state():
    host__("clear_state")

def replace_term(old, new):
    return host__("replace_term", old, new)

# Talking

def refuse(reason, hint = ""):
    host__("refuse", reason, hint)

def say(text, *panels):
    host__("say", "reply", text, [], "", panels)

def announce(text, to = []):
    host__("say", "news", text, [to] if type(to) == "string" else to, "", [])

def ruling(title, text):
    host__("say", "ruling", text, [], title, [])

def print(*values, sep = " "):
    host__("print", sep.join([str(value) for value in values]))

def attachment():
    return host__("attachment")

# Other rules

def emit(event, *args):
    host__("emit", event, _packed(args))

def ask(question, *args, default = None):
    answer = host__("ask", question, _packed(args))
    return default if answer == None else unpack__(answer)

def adjusted(name, value, *args):
    return host__("adjusted", name, value, _packed(args))

def check(name, *args):
    host__("check", name, _packed(args))

def exists(name):
    return host__("rule", name) != None

def rule(name):
    return unpack__(host__("rule", name))

def this_rule():
    return unpack__(host__("this_rule"))

def rules(book = None):
    return [unpack__(found) for found in host__("rules", book)]

def text_of(rule):
    return host__("text_of", rule)

def correct(name, old, new):
    host__("correct", name, old, new)

def change_setting(name, setting, value):
    host__("change_setting", name, setting, value)

# Proposals

def proposals():
    return [unpack__(found) for found in host__("proposals")]

def proposal(number):
    return unpack__(host__("proposal", number))

def cast(proposal):
    return host__("cast", _number(proposal))

def outcome_of(number):
    return host__("outcome_of", _number(number))

def same_as(player, otherwise = "abstain"):
    return {"same_as": player, "otherwise": otherwise}

def note(proposal, name, value):
    host__("note", _number(proposal), name, value)

def void(proposal, reason):
    host__("void", _number(proposal), reason)

def adopt(reason = ""):
    return {"verdict": "adopted", "reason": reason}

def reject(reason = ""):
    return {"verdict": "rejected", "reason": reason}

def no_quorum(reason = ""):
    return {"verdict": "no-quorum", "reason": reason}

def wait(reason = ""):
    return {"verdict": "open", "reason": reason}

# Polls

def open_poll(question, options, deadline, voters = None, author = None, help = "", meta = {}):
    return host__("open_poll", question, options, deadline, voters, author, help, meta)

def close_poll(poll, winners = [], reason = "", tally = None):
    host__("close_poll", _number(poll), winners, reason, tally)

def polls():
    return [unpack__(found) for found in host__("polls")]

def poll(number):
    return unpack__(host__("poll", number.number if type(number) == "struct" else number))

# Time

def now():
    return host__("now")

def started():
    return host__("started")

def minutes(count):
    return count * 60

def hours(count):
    return count * 3600

def days(count):
    return count * 86400

def date(time):
    return host__("date", time)

def set_timer(event, due, *args, every = 0):
    host__("set_timer", event, due, args, every)

def cancel_timer(event, *args):
    host__("cancel_timer", event, args)

def timer_due(event, *args):
    return host__("timer_due", event, args)

# Dice

def roll(sides, dice = 1):
    return sum([host__("roll", sides) for _ in range(dice)])

def pick(items):
    if not items:
        fail("there is nothing to pick from")
    return items[roll(len(items)) - 1]

def shuffled(items):
    left = list(items)
    return [left.pop(roll(len(left)) - 1) for _ in range(len(left))]

# Views

def paragraph(text, title = ""):
    return {"kind": "text", "title": title, "text": text}

def table(columns, rows, title = ""):
    return {"kind": "table", "title": title, "columns": columns, "rows": rows}

def token(text, label = "", owner = "", colour = "", shape = "circle"):
    return {"text": text, "label": label, "owner": owner or "", "colour": colour, "shape": shape}

def grid(columns, rows, cells, empty = "..", commands = [], title = ""):
    return {
        "kind": "grid",
        "title": title,
        "columns": [str(column) for column in columns],
        "rows": [str(row) for row in rows],
        "cells": cells,
        "empty": empty,
        "commands": commands,
    }

def picture(grid):
    return host__("picture", grid)

def card(title, text = "", colour = "", icon = "", marked = False):
    return {"title": title, "text": text, "colour": colour, "icon": icon, "marked": marked}

def cards(items, title = ""):
    return {"kind": "cards", "title": title, "cards": items}

# What Python has and Starlark lacks

def sum(numbers):
    total = 0
    for number in numbers:
        total += number
    return total

def sha256(text):
    return host__("sha256", text)

def plural(count, one, many = None):
    return "%d %s" % (count, one if count in (1, -1) else many or one + "s")

def alike(one, other):
    return _letters(one) == _letters(other)

def _letters(text):
    return [letter for letter in text.lower().elems() if letter.isalnum()]
