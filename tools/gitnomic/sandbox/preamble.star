# Runs in each rule's own module, ahead of its code. Functions cannot be handed to the host,
# so they stay in this list and the host calls them by their place in it.

functions__ = []
declared__ = []

def declare__(kind, name, function, details):
    if type(function) != "function":
        fail("%s needs a function to run, not %r" % (name, function))
    functions__.append(function)
    declared__.append(dict(details, kind = kind, name = name))

def hooks__(**functions):
    for name, function in functions.items():
        declare__("hook", name, function, {})

def action(usage, run, help = "", who = "players"):
    declare__("action", usage, run, {"help": help, "who": who})

def pattern(line, run, name, help = "", who = "players"):
    declare__("pattern", line, run, {"help": help, "who": who, "verb": name})

def view(title, draw, place = "page", covers = []):
    declare__("view", title, draw, {"place": place, "covers": covers})

def choice(usage, comes_to, help = "", on_cast = None):
    declare__("choice", usage, comes_to, {"help": help})
    if on_cast != None:
        declare__("casting", usage, on_cast, {})

def call__(index, args):
    return packed__(functions__[index](*[unpack__(opened__(arg)) for arg in args]))
